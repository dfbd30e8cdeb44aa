// How assets and their bytes are found in a layer stack.
#include "formats/layer_stack.h"

#include <algorithm>
#include <cassert>
#include <tuple>

namespace galley {
namespace {

bool IsOfGroup(const Layer& layer, std::size_t build, std::string_view group) {
  return layer.pak && layer.build == build && layer.pak->Identity().Group() == group;
}

bool IsSameGroup(const Layer& a, const Layer& b) {
  return b.pak && IsOfGroup(a, b.build, b.pak->Identity().Group());
}

/// Whether `patch` decides the fate of the assets that `lower` lists. A patch only speaks for its own group,
/// because an asset that has left that group may have joined another. A patch of version 1 mixes all the
/// groups of its build, so it speaks for every pak of version 1, and every later patch speaks for it.
bool Amends(const Layer& patch, const Layer& lower) {
  if (!patch.IsPatch() || !lower.pak || patch.build != lower.build) return false;
  return IsSameGroup(patch, lower) ||
         (lower.pak->IsVersion1() && (patch.pak->IsVersion1() || lower.IsPatch()));
}

}  // namespace

std::span<const Layer> LayerStack::Above(const Layer& layer) const {
  assert(&layer >= layers_.data() && &layer < layers_.data() + layers_.size());
  return Layers().subspan(static_cast<std::size_t>(&layer - layers_.data()) + 1);
}

/// Whether a patch has removed or replaced the entry that `layer` has for `id`.
bool LayerStack::IsPatchedAway(const Layer& layer, AssetId id) const {
  return std::ranges::any_of(Above(layer), [&](const Layer& patch) {
    const ManifestView& changes = patch.manifest.view.base;
    return Amends(patch, layer) && (changes.Removes(id) || changes.Find(id));
  });
}

std::optional<ListedAsset> LayerStack::Find(AssetId id) const {
  for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
    const auto asset = layer->manifest.view.Find(id);
    if (asset && !IsPatchedAway(*layer, id)) return ListedAsset{*asset, &*layer};
  }
  return std::nullopt;
}

std::optional<ListedAsset> LayerStack::Find(AssetName name) const {
  for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
    const auto asset = layer->manifest.view.Find(name);
    if (!asset) continue;
    if (layer == layers_.rbegin()) return ListedAsset{*asset, &*layer};
    // A patch lists all the names that an asset still has. Other layers only add names.
    if (!IsPatchedAway(*layer, asset->id)) return Find(asset->id);
  }
  return std::nullopt;
}

std::vector<ListedAsset> LayerStack::Assets(std::string_view name_prefix, std::string_view kind) const {
  std::vector<ListedAsset> assets;
  for (const Layer& layer : layers_) {
    layer.manifest.view.ForEach([&](const ManifestAsset& asset) {
      if (!asset.name.starts_with(name_prefix) || (!kind.empty() && asset.kind != kind)) return;
      if (const auto newest = Find(asset.id); newest && newest->layer == &layer) assets.push_back(*newest);
    });
  }
  std::ranges::sort(assets, {},
                    [](const ListedAsset& each) { return std::tie(each.asset.name, each.asset.id); });
  return assets;
}

std::optional<FoundContent> LayerStack::FindContent(const ListedAsset& listed) const {
  // Two paks may hold the same bytes cut into different chunks, and only some of those fit the asset's
  // slices.
  std::optional<FoundContent> misfit;
  for (const bool is_own_group : {true, false}) {
    for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
      if (!layer->pak || IsSameGroup(*layer, *listed.layer) != is_own_group) continue;
      const std::optional<StoredContent> content = layer->pak->FindContent(listed.asset.output);
      if (content && content->Fits(listed.asset)) return FoundContent{*content, &*layer};
      if (content && !misfit) misfit = {*content, &*layer};
    }
  }
  return misfit;
}

std::optional<FoundContent> LayerStack::FindBase(const Layer& patch, const Hash& output) const {
  // The lowest pak that has the content is the likeliest to hold all of it itself.
  for (const bool is_own_group : {true, false}) {
    for (const Layer& layer : Layers().first(layers_.size() - Above(patch).size() - 1)) {
      if (!layer.pak || IsSameGroup(layer, patch) != is_own_group) continue;
      if (const std::optional<StoredContent> content = layer.pak->FindContent(output))
        return FoundContent{*content, &layer};
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> LayerStack::FindAbsentGroup(AssetId id) const {
  for (const Layer& layer : layers_) {
    const PakOutsideReference* reference = layer.pak ? layer.pak->FindOutsideReference(id) : nullptr;
    // A patch has the complete list for its group, which replaces the lists below it.
    if (reference == nullptr ||
        std::ranges::any_of(Above(layer), [&](const Layer& patch) { return Amends(patch, layer); }))
      continue;
    const std::string_view group = reference->group.Text();
    if (std::ranges::none_of(layers_, [&](const Layer& each) { return IsOfGroup(each, layer.build, group); }))
      return group;
  }
  return std::nullopt;
}

}  // namespace galley
