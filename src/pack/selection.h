// Which assets ship, in which group, and in what order.
#pragma once

#include <functional>
#include <string>

#include "formats/manifest.h"
#include "pack/spool.h"

namespace galley {

/// Takes a path in the project. The source of a placeholder is empty.
using SourceFilter = std::function<bool(std::string_view source)>;

struct PakGroup {
  std::string name;
  SourceFilter matches;  ///< The last group that matches a source gets its assets. Not asked of the first.
  Compression compression;
};

struct PackOptions {
  std::vector<PakGroup> groups;  ///< The first is the main group, which gets all the rest.
  std::vector<AssetId> roots;    ///< With none, everything ships.
  SourceFilter keeps;            ///< More roots.
  ByteSize size_cap = Mebibytes(2047);
  SourceFilter may_move_to_main;  ///< What may leave its group if an asset outside that group requires it.

  /// The index in `groups` of the group that `source` is in.
  std::size_t GroupOf(std::string_view source) const;
  bool MayMoveToMain(std::string_view source) const { return may_move_to_main && may_move_to_main(source); }
};

inline constexpr std::size_t kMainGroupIndex = 0;

struct ShippedAsset {
  ManifestAsset asset;
  std::size_t group = kMainGroupIndex;
  std::optional<AssetId> moved_for;  ///< If it has moved to main, the asset that needed it to.
};

/// Returns the assets in load order: each straight after what it needs. An asset that is required from
/// outside its group moves to main if the options allow that. Otherwise it stays, and `FindGroupViolations`
/// reports it.
Result<std::vector<ShippedAsset>> SelectAssets(const OverlaidManifest& manifest, const PackOptions& options);

}  // namespace galley
