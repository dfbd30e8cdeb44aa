// Changes on their way to the manifest, in the order in which they were made.
#pragma once

#include <list>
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
        slices_(asset.slices.begin(), asset.slices.end()),
        summary_(asset.summary.begin(), asset.summary.end()),
        failure_(asset.failure) {}

  ManifestAsset View() const {
    ManifestAsset view = plain_;
    view.name = name_;
    view.kind = kind_;
    view.source = source_;
    view.aliases = aliases_;
    view.dependencies = dependencies_;
    view.slices = slices_;
    view.summary = summary_;
    view.failure = failure_;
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
  Bytes summary_;
  std::string failure_;
};

/// An asset to put, or an id to remove.
using ManifestChange = std::variant<OwnedAsset, AssetId>;

/// This is a list, so that changes can be made ready first and added under a lock in one move.
using ManifestChanges = std::list<ManifestChange>;

/// The first error of a record, as a person reads it. Empty if it has none.
std::string FailureOf(const SourceRecord& record);

void PutLive(ManifestChanges& changes, const VirtualPath& source, const SourceRecord& record,
             Standing standing);
void RemoveLive(ManifestChanges& changes, const LiveVersion& live);

}  // namespace galley
