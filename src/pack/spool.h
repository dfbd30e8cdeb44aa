// Compresses cooked files into one scratch file on disk. A pak's index comes first and needs every compressed
// size, and a group may be larger than memory.
#pragma once

#include <unordered_map>

#include "pack/cooked_assets.h"
#include "pack/pak_writer.h"

namespace galley {

class Spool {
 public:
  /// Stores the bytes of `assets`, and equal bytes only once. The result does not depend on the number of
  /// threads.
  static Result<Spool> Fill(std::span<const ManifestAsset> assets, Compression compression,
                            const CookedAssets& cooked, std::unique_ptr<DraftFile> file, ThreadPool& pool);

  /// The result points into the spool.
  SourcedContent Find(const Hash& output) const;

 private:
  /// The bytes of each entry have moved to the file, and the offsets of its chunks count from the start of
  /// that.
  std::unordered_map<Hash, CompressedContent> entries_;
  std::unique_ptr<DraftFile> file_;
  ByteSize size_;
};

}  // namespace galley
