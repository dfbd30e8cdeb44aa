// Changes on their way to the manifest, in the order in which they were made.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "formats/manifest.h"
#include "pipeline/registry/records.h"
#include "vfs/virtual_path.h"

namespace galley {

/// A ManifestAsset that owns its text and lists.
class OwnedAsset {
 public:
  explicit OwnedAsset(const ManifestAsset& asset)
      : plain_(asset),
        name_(asset.name),
        kind_(asset.kind),
        source_(asset.source),
        aliases_(asset.aliases.begin(), asset.aliases.end()),
        dependencies_(asset.dependencies.begin(), asset.dependencies.end()),
        slices_(asset.slices.begin(), asset.slices.end()) {}

  ManifestAsset View() const {
    ManifestAsset view = plain_;
    view.name = name_;
    view.kind = kind_;
    view.source = source_;
    view.aliases = aliases_;
    view.dependencies = dependencies_;
    view.slices = slices_;
    return view;
  }

 private:
  ManifestAsset plain_;
  std::string name_;
  std::string kind_;
  std::string source_;
  std::vector<AssetName> aliases_;
  std::vector<AssetId> dependencies_;
  std::vector<ManifestSlice> slices_;
};

/// An asset to put, or an id to remove.
using ManifestChange = std::variant<OwnedAsset, AssetId>;
using ManifestChanges = std::vector<ManifestChange>;

void PutLive(ManifestChanges& changes, const VirtualPath& source, const LiveVersion& live, Standing standing);
void RemoveLive(ManifestChanges& changes, const LiveVersion& live);

}  // namespace galley
