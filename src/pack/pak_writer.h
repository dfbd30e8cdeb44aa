#pragma once

#include "formats/pak_view.h"
#include "vfs/mount.h"

namespace galley {

struct PakRecipe {
  PakIdentity identity;
  std::vector<ManifestAsset> assets;
  std::vector<AssetId> removals;
  std::vector<StoredContent>
      contents;  ///< In the order in which they are to lie. Their bounds have been checked.
};

/// The most that each adds to the size of a pak.
ByteSize RoomForHeaders();
ByteSize RoomFor(const ManifestAsset& asset);
ByteSize RoomFor(const StoredContent& content);

/// Returns its size. The caller commits the file.
Result<ByteSize> WritePak(const PakRecipe& recipe, FileWriter& file);

/// The hash of all that a game can see of an asset. Where it came from is left out.
Hash VisibleHash(const ManifestAsset& asset);

/// Names a build. The order of `assets` does not matter.
Hash BuildHash(std::span<const ManifestAsset> assets);

}  // namespace galley
