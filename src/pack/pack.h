// From a cook's manifest and files to the paks that ship.
#pragma once

#include "pack/selection.h"

namespace galley {

/// A chunk that holds a tile of GPU blocks.
struct StoredTile {
  ChunkPlace place;
  ByteSize stored;
  std::uint64_t digest = 0;  ///< Of the stored bytes alone, so an edit to another tile does not change it.
};

struct PackReport {
  struct Pak {
    std::string name;
    std::size_t assets = 0;
    ByteSize size;
  };
  struct Asset {
    ManifestAsset asset;
    ByteSize stored;  ///< Zero if an earlier asset of its group has the same bytes.
    std::vector<StoredTile> tiles;
  };

  Hash build;
  std::vector<Pak> paks;
  std::vector<Asset> assets;
  std::vector<std::string> other_paks;  ///< Left in the folder, and no part of this build.
};

/// Replaces the build in `folder` atomically, and returns once the new one is on the disk. `shipped` comes
/// from `SelectAssets`, and must have no group violations.
Result<PackReport> PackAssets(std::span<const ShippedAsset> shipped, const CookedAssets& cooked,
                              const PackOptions& options, const DiskPath& folder, ThreadPool& pool);

}  // namespace galley
