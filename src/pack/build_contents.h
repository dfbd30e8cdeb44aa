// What a build holds in each of its groups, and the hashes that name it.
#pragma once

#include <map>
#include <string>

#include "formats/manifest.h"
#include "formats/pak_layout.h"

namespace galley {

struct GroupContents {
  std::vector<ManifestAsset> assets;                    ///< In the order in which they were given.
  std::vector<PakOutsideReference> outside_references;  ///< Sorted by id.
  Hash content;
};

struct BuildContents {
  /// By name. The main group is always there, and any other only if it has assets.
  std::map<std::string, GroupContents, std::less<>> groups;
  Hash build;

  /// What main.pak says about the other groups.
  std::vector<PakGroupRecord> Records() const;
};

struct GroupedAsset {
  ManifestAsset asset;
  std::string_view group;
};

/// The order of `assets` changes none of the hashes. The result also has `other_groups`, even with no assets.
BuildContents DescribeBuild(std::span<const GroupedAsset> assets,
                            std::span<const std::string_view> other_groups = {});

/// The hash of all that a game can see of an asset. Where it came from is left out.
Hash VisibleHash(const ManifestAsset& asset);

/// The hash of all that a game can see of `assets`, in any order. Version 1 of the format names a build by
/// this.
Hash VisibleHash(std::span<const ManifestAsset> assets);

}  // namespace galley
