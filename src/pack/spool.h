// Compresses cooked files into one scratch file on disk. A pak's index comes first and needs every compressed
// size, and a group may be larger than memory.
#pragma once

#include <unordered_map>

#include "base/thread_pool.h"
#include "pack/pak_writer.h"
#include "vfs/mount.h"

namespace galley {

struct Compression {
  PakCodec codec = PakCodec::kZstd;
  int level = 9;
};

class Spool {
 public:
  /// Stores the bytes of `assets`, and equal bytes only once. Checks each cooked file against its hash. The
  /// result does not depend on the number of threads.
  static Result<Spool> Fill(std::span<const ManifestAsset> assets, Compression compression,
                            const Mount& game_data, std::unique_ptr<DraftFile> file, ThreadPool& pool);

  /// The result points into the spool.
  SourcedContent Find(const Hash& output) const;

 private:
  struct Entry {
    PakCodec codec = PakCodec::kRaw;
    std::vector<PakChunk> chunks;
  };

  std::unordered_map<Hash, Entry> entries_;
  std::unique_ptr<DraftFile> file_;
  ByteSize size_;
};

}  // namespace galley
