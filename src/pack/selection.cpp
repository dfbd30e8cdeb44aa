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
    if (options.roots.empty() || (options.keeps && options.keeps(asset))) assets.push_back(asset);
  });
  std::ranges::sort(assets, {}, [&](const ManifestAsset& asset) {
    return std::tuple(referenced.contains(asset.id), asset.name, asset.id);
  });
  std::vector<AssetId> roots = options.roots;
  for (const ManifestAsset& asset : assets) roots.push_back(asset.id);
  return roots;
}

Status AddClosure(const OverlaidManifest& manifest, AssetId id, std::unordered_set<AssetId>& seen,
                  std::vector<ShippedAsset>& shipped) {
  if (!seen.insert(id).second) return {};
  const std::optional<ManifestAsset> asset = manifest.Find(id);
  if (!asset) return NotFound("the manifest lacks " + id.ToString(), "run `galley cook`");
  for (const AssetId dependency : asset->dependencies)
    GALLEY_TRY(AddClosure(manifest, dependency, seen, shipped));
  shipped.push_back({*asset});
  return {};
}

}  // namespace

Result<std::vector<ShippedAsset>> SelectAssets(const OverlaidManifest& manifest, const PackOptions& options) {
  std::vector<ShippedAsset> shipped;
  std::unordered_set<AssetId> seen;
  for (const AssetId root : RootsOf(manifest, options)) GALLEY_TRY(AddClosure(manifest, root, seen, shipped));

  std::unordered_map<AssetId, ShippedAsset*> by_id;
  for (ShippedAsset& each : shipped) {
    by_id[each.asset.id] = &each;
    for (std::size_t group = 1; group < options.groups.size(); ++group) {
      if (options.groups[group].matches(each.asset)) each.group = group;
    }
  }
  for (auto user = shipped.rbegin(); user != shipped.rend(); ++user) {
    for (const AssetId id : user->asset.dependencies) {
      if (by_id[id]->group != user->group) by_id[id]->group = 0;
    }
  }
  return shipped;
}

}  // namespace galley
