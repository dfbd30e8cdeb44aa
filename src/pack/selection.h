// Which assets ship, in which group, and in what order.
#pragma once

#include <functional>
#include <string>

#include "formats/manifest.h"
#include "pack/spool.h"

namespace galley {

using AssetFilter = std::function<bool(const ManifestAsset&)>;

struct PakGroup {
  std::string name;
  AssetFilter matches;  ///< The last group that matches an asset gets it. Not asked of the first.
  Compression compression;
};

struct PackOptions {
  std::vector<PakGroup> groups;  ///< The first is the main group, which gets all the rest.
  std::vector<AssetId> roots;    ///< With none, everything ships.
  AssetFilter keeps;             ///< More roots.
  ByteSize size_cap = Mebibytes(2047);
};

struct ShippedAsset {
  ManifestAsset asset;
  std::size_t group = 0;
};

/// In load order: each asset straight after what it needs. Any group but the main one can be left out of an
/// installation, so what is needed from outside its own group moves to the main one.
Result<std::vector<ShippedAsset>> SelectAssets(const OverlaidManifest& manifest, const PackOptions& options);

}  // namespace galley
