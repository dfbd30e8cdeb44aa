#include "formats/layer_stack.h"

#include <map>
#include <tuple>

namespace galley {
namespace {

bool IsPatchOf(const Layer& layer, const Hash& build) {
  return layer.pak && layer.pak->Identity().base == build;
}

std::string ShortName(const Hash& build) {
  return build.ToString().substr(0, 8);
}

/// Takes out of `paks` any that is of another build than the first of its group.
void CheckParts(std::vector<Layer>& paks, std::vector<Error>& errors) {
  struct Group {
    std::string first_path;
    PakIdentity identity;
    std::vector<std::uint32_t> parts;
  };
  std::map<std::string, Group> groups;
  std::erase_if(paks, [&](const Layer& layer) {
    const PakIdentity& identity = layer.pak->Identity();
    if (identity.IsPatch()) return false;
    Group& group =
        groups.try_emplace(std::string(identity.Group()), Group{layer.path, identity}).first->second;
    const bool is_stray = group.identity.build != identity.build && identity.part > 0;
    if (is_stray)
      errors.push_back(Invalid(layer.path + ": the pak is of another build than " + group.first_path,
                               "install all the paks of one build"));
    if (!is_stray) group.parts.push_back(identity.part);
    return is_stray;
  });
  for (const auto& [name, group] : groups) {
    std::uint32_t part = 0;
    while (std::ranges::count(group.parts, part) > 0) ++part;
    if (part < group.identity.part_count)
      errors.push_back(
          NotFound(group.first_path + ": " + PakFileName(name, part) + " belongs beside it, and is missing",
                   "install all the paks of one build"));
  }
}

/// The order in which as many patches as can be follow from `build`. A rollback comes back to an earlier
/// build, so this is Hierholzer's walk through a graph whose edges they are.
std::vector<Layer> TakeChain(std::vector<Layer>& patches, const Hash& build) {
  std::vector<Layer> path;
  std::vector<Layer> chain;
  while (true) {
    const Hash at = path.empty() ? build : path.back().pak->Identity().build;
    const auto next = std::ranges::find_if(patches, [&](const Layer& layer) { return IsPatchOf(layer, at); });
    if (next != patches.end()) {
      path.push_back(std::move(*next));
      patches.erase(next);
    } else if (!path.empty()) {
      chain.insert(chain.begin(), std::move(path.back()));
      path.pop_back();
    } else {
      return chain;
    }
  }
}

}  // namespace

std::string PakFileName(std::string_view group, std::uint32_t part) {
  return std::string(group) + (part == 0 ? "" : '.' + std::to_string(part)) + std::string(kPakSuffix);
}

bool LayerStack::IsCurrent(const Hash& build) const {
  for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
    if (layer->pak && layer->pak->Identity().build == build) return true;
    if (IsPatchOf(*layer, build)) return false;
  }
  return false;
}

Status LayerStack::AddFile(Result<Layer> opened) {
  GALLEY_ASSIGN(Layer layer, std::move(opened));
  auto place = layers_.end();
  if (layer.pak && layer.pak->Identity().IsPatch()) {
    const Hash& base = layer.pak->Identity().base;
    if (!IsCurrent(base)) {
      const auto top = std::find_if(layers_.rbegin(), layers_.rend(),
                                    [](const Layer& each) { return each.pak.has_value(); });
      return Invalid(
          layer.path + ": the patch is for build " + ShortName(base) + ", and " +
              (top == layers_.rend() ? "no pak is mounted"
                                     : top->path + " is build " + ShortName(top->pak->Identity().build)),
          "mount the build that it was made from, and each earlier patch, first");
    }
  } else if (layer.pak && !IsCurrent(layer.pak->Identity().build)) {
    place = std::ranges::find_if(
        layers_, [&](const Layer& each) { return IsPatchOf(each, layer.pak->Identity().build); });
  }
  const Layer& added = *layers_.insert(place, std::move(layer));
  const Status whole = added.pak ? added.pak->CheckLength() : Status();
  return whole ? whole : Within(added.path, whole.GetError());
}

std::vector<Error> LayerStack::AddFolder(std::vector<Result<Layer>> paks) {
  std::vector<Error> errors;
  std::vector<Layer> waiting;
  for (Result<Layer>& pak : paks) pak ? waiting.push_back(*std::move(pak)) : errors.push_back(pak.GetError());
  std::ranges::stable_sort(waiting, {}, [](const Layer& layer) {
    const PakIdentity& identity = layer.pak->Identity();
    return std::tuple(identity.IsPatch(), identity.Group() != kMainGroup, identity.Group(), identity.part);
  });
  CheckParts(waiting, errors);

  // A game mounts its folder again when a patch has been added to it.
  std::erase_if(waiting, [&](const Layer& layer) {
    return std::ranges::any_of(layers_, [&](const Layer& each) {
      return each.pak && each.path == layer.path && each.pak->Identity().build == layer.pak->Identity().build;
    });
  });

  const auto add = [&](Layer layer) {
    if (const Status added = AddFile(std::move(layer)); !added) errors.push_back(added.GetError());
  };
  while (!waiting.empty()) {
    const auto next = std::ranges::find_if(waiting, [&](const Layer& layer) {
      return !layer.pak->Identity().IsPatch() || IsCurrent(layer.pak->Identity().base);
    });
    if (next == waiting.end() || !next->pak->Identity().IsPatch()) {
      add(std::move(waiting.front()));
      waiting.erase(waiting.begin());
      continue;
    }
    for (Layer& patch : TakeChain(waiting, Hash(next->pak->Identity().base))) add(std::move(patch));
  }
  return errors;
}

std::optional<ListedAsset> LayerStack::Find(AssetId id) const {
  for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
    if (const auto asset = layer->manifest.view.Find(id)) return ListedAsset{*asset, &*layer};
    if (layer->manifest.view.base.Removes(id)) break;
  }
  return std::nullopt;
}

std::optional<ListedAsset> LayerStack::Find(AssetName name) const {
  for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
    const auto asset = layer->manifest.view.Find(name);
    if (!asset) continue;
    if (layer == layers_.rbegin()) return ListedAsset{*asset, &*layer};
    // A patch lists all the names that an asset still has. Other layers only add names.
    const auto newest = Find(asset->id);
    if (newest &&
        (newest->layer == &*layer || !newest->layer->pak || !newest->layer->pak->Identity().IsPatch()))
      return newest;
  }
  return std::nullopt;
}

std::vector<ListedAsset> LayerStack::Assets() const {
  std::vector<ListedAsset> assets;
  for (const Layer& layer : layers_) {
    layer.manifest.view.ForEach([&](const ManifestAsset& asset) {
      if (const auto newest = Find(asset.id); newest && newest->layer == &layer) assets.push_back(*newest);
    });
  }
  std::ranges::sort(assets, {},
                    [](const ListedAsset& each) { return std::tie(each.asset.name, each.asset.id); });
  return assets;
}

std::optional<FoundContent> LayerStack::FindContent(const Hash& output) const {
  for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
    if (const auto content = layer->pak ? layer->pak->FindContent(output) : std::nullopt)
      return FoundContent{*content, &*layer};
  }
  return std::nullopt;
}

}  // namespace galley
