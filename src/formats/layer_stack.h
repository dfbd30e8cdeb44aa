// Paks and loose folders laid over each other, as the runtime, `patch` and `verify` all see them.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "formats/mounted_manifest.h"
#include "formats/pak_view.h"

namespace galley {

struct Layer {
  std::string path;
  MountedManifest manifest;            ///< For a pak, its base mapping is the whole file's.
  std::optional<PakView> pak;          ///< Nothing for a loose folder.
  std::shared_ptr<const void> opened;  ///< Whatever else its opener keeps with it.
};

/// `mapping` is an owning pointer to something that has View(). An error names `path`.
Result<Layer> PakLayer(std::string path, auto mapping) {
  const Result<PakView> pak = PakView::Open(mapping->View());
  if (!pak) return Within(path, pak.GetError());
  Layer layer{.path = std::move(path), .pak = *pak};
  layer.manifest = {{pak->Manifest()}, std::move(mapping)};
  return layer;
}

struct ListedAsset {
  ManifestAsset asset;
  const Layer* layer = nullptr;
};

struct FoundContent {
  StoredContent content;
  const Layer* layer = nullptr;
};

class LayerStack {
 public:
  /// Refuses a patch for a build other than what is there. A pak of a build that has since been patched goes
  /// below that patch, and anything else on top. A pak that is cut short is an error, and is added all the
  /// same.
  Status AddFile(Result<Layer> opened);

  /// Adds the paks of one folder, which come sorted by name: the main group, the other groups, then the
  /// patches in the order in which they apply. Adds all that it can, and returns what is wrong with the rest.
  std::vector<Error> AddFolder(std::vector<Result<Layer>> paks);

  /// Lowest first.
  std::span<const Layer> Layers() const { return layers_; }
  void SetManifest(std::size_t layer, MountedManifest manifest) {
    layers_[layer].manifest = std::move(manifest);
  }

  std::optional<ListedAsset> Find(AssetId id) const;
  std::optional<ListedAsset> Find(AssetName name) const;

  /// Every asset that Find can give, sorted by name.
  std::vector<ListedAsset> Assets() const;

  /// From the highest pak that has it.
  std::optional<FoundContent> FindContent(const Hash& output) const;

 private:
  bool IsCurrent(const Hash& build) const;

  std::vector<Layer> layers_;
};

/// The names that end in .pak, sorted. `listing` has Count() and Name().
std::vector<std::string> PakNames(const auto& listing) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < listing.Count(); ++i) {
    const std::string_view name = listing.Name(i);
    if (name.ends_with(kPakSuffix) && !name.starts_with('.')) names.emplace_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

/// "main.pak", then "main.1.pak" and so on.
std::string PakFileName(std::string_view group, std::uint32_t part);

}  // namespace galley
