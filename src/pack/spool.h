// Compresses cooked files into one unfinished file on disk. A pak's index comes first and needs every
// compressed size, and a build may be larger than memory.
#pragma once

#include <unordered_map>

#include "base/thread_pool.h"
#include "formats/pak_view.h"
#include "vfs/mount.h"

namespace galley {

struct Compression {
  PakCodec codec = PakCodec::kZstd;
  int level = 9;
};

struct SpoolItem {
  const ManifestAsset* asset = nullptr;  ///< One of those that have these bytes.
  std::vector<ByteSize> cuts;            ///< Where the slices of any of them end.
  Compression compression;
};

class Spool {
 public:
  /// Checks each file against its hash. The same bytes come of any number of threads.
  static Result<Spool> Fill(std::span<const SpoolItem> items, const Mount& game_data,
                            std::unique_ptr<FileWriter> file, ThreadPool& pool);

  StoredContent Find(const Hash& output) const;

 private:
  struct Entry {
    PakCodec codec = PakCodec::kRaw;
    std::vector<PakChunk> chunks;
  };

  std::unordered_map<Hash, Entry> entries_;
  std::unique_ptr<FileWriter> file_;
  std::unique_ptr<Mapping> mapping_;
};

}  // namespace galley
