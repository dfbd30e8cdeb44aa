// Paks and loose folders laid over each other, as the runtime, `patch` and `verify` all see them.
#pragma once

#include <algorithm>
#include <cassert>
#include <string>
#include <vector>

#include "formats/pak_matching.h"

namespace galley {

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
  /// Adds a loose folder, a pak or a patch. A patch for main that applies to no mounted build is refused. A
  /// pak that is cut short is an error, and is added all the same. A pak or patch of another group that does
  /// not fit is no error here: it is listed by `Unused` until a later mount makes it fit.
  Status AddFile(Result<Layer> opened);

  /// Adds the paks of one folder, which come sorted by name, and which may hold only one main.pak. Patches
  /// are added in the order in which they apply. Adds all that it can, and returns what is wrong with the
  /// rest.
  std::vector<Error> AddFolder(std::vector<Result<Layer>> opened);

  /// The layers that are in use, lowest first.
  std::span<const Layer> Layers() const { return layers_; }
  std::span<const UnusedPak> Unused() const { return unused_; }
  std::span<const MainChain> Builds() const { return builds_; }

  /// Returns whether the stack has a file of this mount, in use or not.
  bool Has(MountId mount) const;

  /// `mount` must be that of a loose folder.
  void SetManifest(MountId mount, MountedManifest manifest) {
    const auto layer = std::ranges::find(layers_, mount, &Layer::mount);
    assert(layer != layers_.end() && !layer->pak);
    layer->manifest = std::move(manifest);
  }

  std::optional<ListedAsset> Find(AssetId id) const;
  std::optional<ListedAsset> Find(AssetName name) const;

  /// Returns the assets that Find can give, sorted by name. An empty `kind` stands for any.
  std::vector<ListedAsset> Assets(std::string_view name_prefix = {}, std::string_view kind = {}) const;

  /// Where the bytes of an asset that a pak lists are stored. The paks of its own group are tried first.
  std::optional<FoundContent> FindContent(const ListedAsset& listed) const;

  /// Finds a content that a chunk of `patch` inherits from, among the paks below that patch.
  std::optional<FoundContent> FindBase(const Layer& patch, const Hash& output) const;

  /// If a mounted asset refers to `id` on demand, and `id` is in a group that is not in use, that group's
  /// name.
  std::optional<std::string_view> FindAbsentGroup(AssetId id) const;

 private:
  Status Add(Layer layer);
  Status AddMainPatch(Layer patch);
  void AddMainPatches(std::vector<Layer> patches, std::vector<Error>& errors);
  bool IsMounted(const Layer& layer) const;
  void Rematch();

  std::span<const Layer> Above(const Layer& layer) const;
  bool IsPatchedAway(const Layer& layer, AssetId id) const;

  std::vector<MainChain> builds_;
  std::vector<Layer> other_paks_;  ///< All paks and patches that are not in `builds_`, in use or not.
  std::size_t mount_count_ = 0;

  std::vector<Layer> layers_;
  std::vector<UnusedPak> unused_;
};

}  // namespace galley
