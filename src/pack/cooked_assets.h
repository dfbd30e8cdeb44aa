// Gives `pack` the cooked assets, compressed. Packing knows no kind, so what a cooker knows comes in through
// here.
#pragma once

#include <map>

#include "pack/compression.h"
#include "vfs/mount.h"

namespace galley {

/// Keeps results from one pack to the next. It may forget any of them. Both methods must be safe on any
/// thread.
class PackCache {
 public:
  virtual ~PackCache() = default;
  virtual std::optional<Bytes> Get(const Hash& key) = 0;
  virtual void Put(const Hash& key, ByteSpan value) = 0;
};

/// What the cooker of one kind says of its cooked bytes.
struct BlockFinder {
  Hash identity;  ///< It changes whenever `find` might give another answer.
  std::function<std::vector<BlockGrid>(ByteSpan cooked)> find;
};

/// Every method is safe on any thread.
struct CookedAssets {
  /// Checks the cooked file against its hash.
  Result<Bytes> Read(const ManifestAsset& asset) const;

  Hash FinderOf(const ManifestAsset& asset) const;
  std::vector<BlockGrid> BlocksOf(const ManifestAsset& asset, ByteSpan cooked) const;

  /// `slice_ends` has those of every asset that shares the bytes of `asset`.
  Result<CompressedContent> Compress(const ManifestAsset& asset, const std::vector<ByteSize>& slice_ends,
                                     Compression compression, ThreadPool& pool) const;

  const Mount& game_data;
  std::map<std::string, BlockFinder, std::less<>> finders;  ///< By kind.
  PackCache* cache = nullptr;
};

std::vector<ByteSize> SliceEndsOf(const ManifestAsset& asset);

}  // namespace galley
