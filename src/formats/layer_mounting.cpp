// How paks and loose folders join a layer stack.
#include <algorithm>
#include <cassert>
#include <tuple>

#include "formats/layer_stack.h"
#include "formats/pak_names.h"

namespace galley {
namespace {

constexpr const char* kInstallAllPaks = "install all the paks of one build";

const PakIdentity& IdentityOf(const Layer& layer) {
  assert(layer.pak);
  return layer.pak->Identity();
}

bool IsMainPatch(const Layer& layer) {
  return layer.IsPatch() && IdentityOf(layer).IsMain();
}

bool StartsBuild(const Layer& layer) {
  return !layer.IsPatch() && IdentityOf(layer).IsMain() && IdentityOf(layer).part == 0;
}

/// A patch of version 1 has no group records, so it cannot follow a file that has them.
bool AppliesTo(const Layer& patch, const MainChain& build) {
  const PakView& newest = *build.back().pak;
  return IdentityOf(patch).base == newest.Identity().state &&
         (!patch.pak->IsVersion1() || newest.IsVersion1());
}

/// A folder holds one build. Takes out of `paks` any pak that would start a second one.
void RefuseOtherBuilds(std::vector<Layer>& paks, std::vector<Error>& errors) {
  const auto first = std::ranges::find_if(paks, StartsBuild);
  if (first == paks.end()) return;
  const Layer kept = *first;
  std::erase_if(paks, [&](const Layer& layer) {
    if (!StartsBuild(layer) || layer.path == kept.path) return false;
    if (IdentityOf(layer).state != IdentityOf(kept).state)
      errors.push_back(Invalid(layer.path + ": the pak is of another build than " + kept.path,
                               "keep each build in a folder of its own"));
    return true;
  });
}

/// Reports the first part that is missing from each group in a folder.
void CheckParts(const std::vector<Layer>& paks, std::vector<Error>& errors) {
  for (auto pak = paks.begin(); pak != paks.end(); ++pak) {
    const auto is_same_group = [&](const Layer& each) {
      return !each.IsPatch() && IdentityOf(each).Group() == IdentityOf(*pak).Group();
    };
    if (pak->IsPatch() || std::any_of(paks.begin(), pak, is_same_group)) continue;
    const auto has = [&](std::uint32_t part) {
      return std::ranges::any_of(
          paks, [&](const Layer& each) { return is_same_group(each) && IdentityOf(each).part == part; });
    };
    std::uint32_t part = 0;
    while (has(part)) ++part;
    if (part < IdentityOf(*pak).part_count)
      errors.push_back(NotFound(pak->path + ": " + PakFileName(IdentityOf(*pak).Group(), part) +
                                    " belongs beside it, and is missing",
                                kInstallAllPaks));
  }
}

/// The order in which as many patches as can be follow from `build`. A rollback comes back to an earlier
/// build, so this is Hierholzer's walk through a graph whose edges they are.
std::vector<Layer> TakeChain(std::vector<Layer>& patches, const Hash& build) {
  std::vector<Layer> path;
  std::vector<Layer> chain;
  while (true) {
    const Hash at = path.empty() ? build : IdentityOf(path.back()).state;
    const auto next =
        std::ranges::find(patches, at, [](const Layer& patch) { return IdentityOf(patch).base; });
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

Status LayerStack::AddFile(Result<Layer> opened) {
  GALLEY_ASSIGN(Layer layer, std::move(opened));
  Status added = Add(std::move(layer));
  Rematch();
  return added;
}

std::vector<Error> LayerStack::AddFolder(std::vector<Result<Layer>> opened) {
  std::vector<Error> errors;
  std::vector<Layer> paks;
  for (Result<Layer>& pak : opened) pak ? paks.push_back(*std::move(pak)) : errors.push_back(pak.GetError());
  std::ranges::stable_sort(paks, {}, [](const Layer& layer) {
    const PakIdentity& identity = IdentityOf(layer);
    const bool is_renamed = !layer.path.ends_with('/' + PakFileName(identity.Group(), identity.part));
    return std::tuple(identity.IsPatch(), !identity.IsMain(), identity.Group(), identity.part, is_renamed);
  });
  RefuseOtherBuilds(paks, errors);
  CheckParts(paks, errors);

  // A game mounts its folder again when a patch has been added to it.
  std::erase_if(paks, [&](const Layer& layer) { return IsMounted(layer); });
  const auto add_each = [&](const auto& is_due) {
    for (const Layer& layer : paks) {
      if (!is_due(layer)) continue;
      if (const Status added = Add(layer); !added) errors.push_back(added.GetError());
    }
  };
  std::vector<Layer> main_patches;
  std::ranges::copy_if(paks, std::back_inserter(main_patches), IsMainPatch);
  add_each([](const Layer& layer) { return !layer.IsPatch(); });
  AddMainPatches(std::move(main_patches), errors);
  add_each([](const Layer& layer) { return layer.IsPatch() && !IsMainPatch(layer); });
  Rematch();
  return errors;
}

void LayerStack::AddMainPatches(std::vector<Layer> patches, std::vector<Error>& errors) {
  std::vector<Layer> ordered;
  for (auto build = builds_.rbegin(); build != builds_.rend(); ++build)
    std::ranges::move(TakeChain(patches, IdentityOf(build->back()).state), std::back_inserter(ordered));
  // The rest apply to no build, and each is refused with the reason.
  std::ranges::move(patches, std::back_inserter(ordered));
  for (Layer& patch : ordered) {
    if (const Status added = Add(std::move(patch)); !added) errors.push_back(added.GetError());
  }
}

Status LayerStack::Add(Layer layer) {
  layer.order = mount_count_++;
  if (!layer.pak) {
    layers_.push_back(std::move(layer));
    return {};
  }
  const Status whole = layer.pak->CheckLength();
  const Status outcome = whole ? whole : Within(layer.path, whole.GetError());
  if (IsMainPatch(layer)) {
    GALLEY_TRY(AddMainPatch(std::move(layer)));
  } else if (StartsBuild(layer)) {
    builds_.push_back({std::move(layer)});
  } else {
    // A file that is mounted again replaces its earlier self, unless that is different and still in use.
    std::erase_if(other_paks_, [&](const Layer& each) {
      return each.path == layer.path && (each.pak->Checksum() == layer.pak->Checksum() ||
                                         std::ranges::count(unused_, each.path, &UnusedPak::path) > 0);
    });
    other_paks_.push_back(std::move(layer));
  }
  return outcome;
}

Status LayerStack::AddMainPatch(Layer patch) {
  const auto build = std::find_if(builds_.rbegin(), builds_.rend(),
                                  [&](const MainChain& each) { return AppliesTo(patch, each); });
  if (build != builds_.rend()) {
    build->push_back(std::move(patch));
    return {};
  }
  const std::string mounted = builds_.empty() ? "no pak is mounted for the group main"
                                              : builds_.back().back().path + " is build " +
                                                    ShortName(IdentityOf(builds_.back().back()).state);
  return Invalid(
      patch.path + ": the patch is for build " + ShortName(IdentityOf(patch).base) + ", and " + mounted,
      "mount the build that it was made from, and each earlier patch, first");
}

/// Whether `layer` is the same as the file that was last mounted from its path.
bool LayerStack::IsMounted(const Layer& layer) const {
  const Layer* last = nullptr;
  const auto look_in = [&](std::span<const Layer> paks) {
    for (const Layer& each : paks) {
      if (each.path == layer.path && (last == nullptr || each.order > last->order)) last = &each;
    }
  };
  look_in(other_paks_);
  for (const MainChain& build : builds_) look_in(build);
  return last != nullptr && last->pak->Checksum() == layer.pak->Checksum() &&
         last->pak->Size() == layer.pak->Size();
}

bool LayerStack::Has(MountId mount) const {
  const auto has = [&](std::span<const Layer> layers) {
    return std::ranges::count(layers, mount, &Layer::mount) > 0;
  };
  return has(layers_) || has(other_paks_) || std::ranges::any_of(builds_, has);
}

void LayerStack::Rematch() {
  MatchedPaks matched = MatchPaks(builds_, other_paks_);
  std::erase_if(layers_, [](const Layer& layer) { return layer.pak.has_value(); });
  std::ranges::move(matched.layers, std::back_inserter(layers_));
  std::ranges::stable_sort(layers_, {}, &Layer::order);
  unused_ = std::move(matched.unused);
}

}  // namespace galley
