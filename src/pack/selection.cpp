#include "pack/selection.h"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "base/try.h"

namespace galley {
namespace {

std::vector<AssetId> RootsOf(const OverlaidManifest& manifest, const PackOptions& options) {
  std::vector<ManifestAsset> assets;
  std::unordered_set<AssetId> referenced;
  manifest.ForEach([&](const ManifestAsset& asset) {
    referenced.insert(asset.dependencies.begin(), asset.dependencies.end());
    if (options.roots.empty() || (options.keeps && options.keeps(asset.source))) assets.push_back(asset);
  });
  std::ranges::sort(assets, {}, [&](const ManifestAsset& asset) {
    return std::tuple(referenced.contains(asset.id), asset.name, asset.id);
  });
  std::vector<AssetId> roots = options.roots;
  for (const ManifestAsset& asset : assets) roots.push_back(asset.id);
  return roots;
}

/// Walks depth first with a stack of its own, because a chain of references can be thousands of assets long.
Result<std::vector<ShippedAsset>> ClosureOf(const OverlaidManifest& manifest,
                                            std::span<const AssetId> roots) {
  struct Visit {
    ManifestAsset asset;
    std::size_t next_slot = 0;
  };
  std::vector<ShippedAsset> shipped;
  std::vector<Visit> path;
  std::unordered_set<AssetId> seen;
  const auto enter = [&](AssetId id) -> Status {
    if (!seen.insert(id).second) return {};
    const std::optional<ManifestAsset> asset = manifest.Find(id);
    if (!asset) return NotFound("the manifest lacks " + id.ToString(), "run `galley cook`");
    path.push_back({*asset});
    return {};
  };
  for (const AssetId root : roots) {
    GALLEY_TRY(enter(root));
    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.next_slot < visit.asset.dependencies.size()) {
        GALLEY_TRY(enter(visit.asset.dependencies[visit.next_slot++]));
      } else {
        shipped.push_back({visit.asset});
        path.pop_back();
      }
    }
  }
  return shipped;
}

void MoveRequiredAssetsToMain(std::span<ShippedAsset> shipped, const PackOptions& options) {
  std::unordered_map<AssetId, ShippedAsset*> by_id;
  std::vector<ShippedAsset*> unchecked;
  for (ShippedAsset& each : shipped) {
    by_id[each.asset.id] = &each;
    unchecked.push_back(&each);
  }
  while (!unchecked.empty()) {
    const ShippedAsset& user = *unchecked.back();
    unchecked.pop_back();
    for (std::size_t slot = 0; slot < user.asset.dependencies.size(); ++slot) {
      ShippedAsset& target = *by_id.at(user.asset.dependencies[slot]);
      // What an asset streams from its own source, such as a level's tiles, is part of it.
      const bool is_needed = slot < user.asset.LoadedCount() || target.asset.source == user.asset.source;
      if (!is_needed || target.group == user.group || target.group == kMainGroupIndex ||
          !options.MayMoveToMain(target.asset.source))
        continue;
      target.group = kMainGroupIndex;
      target.moved_for = user.asset.id;
      unchecked.push_back(&target);
    }
  }
}

}  // namespace

std::size_t PackOptions::GroupOf(std::string_view source) const {
  std::size_t group = groups.size() - 1;
  while (group != kMainGroupIndex && !groups[group].matches(source)) --group;
  return group;
}

Result<std::vector<ShippedAsset>> SelectAssets(const OverlaidManifest& manifest, const PackOptions& options) {
  GALLEY_ASSIGN(std::vector<ShippedAsset> shipped, ClosureOf(manifest, RootsOf(manifest, options)));
  for (ShippedAsset& each : shipped) each.group = options.GroupOf(each.asset.source);
  if (options.may_move_to_main) MoveRequiredAssetsToMain(shipped, options);
  return shipped;
}

}  // namespace galley
