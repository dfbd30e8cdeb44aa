#include "pack/patch.h"

#include <tuple>
#include <unordered_set>

#include "pack/pak_writer.h"

namespace galley {
namespace {

/// A patch names the builds that it joins, so each must be there whole, with nothing else among it.
Result<Hash> WholeBuild(const LayerStack& stack, std::span<const ListedAsset> listed) {
  std::vector<ManifestAsset> assets;
  for (const ListedAsset& each : listed) assets.push_back(each.asset);
  const Layer& top = stack.Layers().back();
  if (BuildHash(assets) == top.pak->Identity().build) return top.pak->Identity().build;
  return Invalid(top.path + ": the paks beside it are not all of its build, or not only",
                 "put every group of one build in the folder, and no other pak but its patches");
}

/// Whether every installation that has `group` also has `layer`.
bool IsInstalledWith(const Layer& layer, std::string_view group) {
  const PakIdentity& identity = layer.pak->Identity();
  return identity.IsPatch() || identity.Group() == kMainGroup || identity.Group() == group;
}

}  // namespace

Result<PatchReport> WritePatch(const LayerStack& old_build, const LayerStack& new_build, FileWriter& file) {
  const std::vector<ListedAsset> old_assets = old_build.Assets();
  const std::vector<ListedAsset> new_assets = new_build.Assets();
  PakRecipe recipe;
  GALLEY_ASSIGN(recipe.identity.base, WholeBuild(old_build, old_assets));
  GALLEY_ASSIGN(recipe.identity.build, WholeBuild(new_build, new_assets));

  PatchReport report;
  ChunkDecoder decoder;
  std::unordered_set<Hash> stored;
  for (const auto& [asset, layer] : new_assets) {
    const std::string_view group = layer->pak->Identity().Group();
    const std::optional<ListedAsset> before = old_build.Find(asset.id);
    const std::optional<FoundContent> had = old_build.FindContent(asset.output);
    const bool has_bytes = had && IsInstalledWith(*had->layer, group) && had->content.Fits(asset);
    if (has_bytes && before && IsInstalledWith(*before->layer, group) &&
        VisibleHash(before->asset) == VisibleHash(asset))
      continue;

    recipe.assets.push_back(asset);
    ByteSize size;
    if (!has_bytes && stored.insert(asset.output).second) {
      const std::optional<FoundContent> found = new_build.FindContent(asset.output);
      const Result<Bytes> sound = found ? decoder.Decode(found->content) : DamagedChunk();
      if (!sound)
        return Within((found ? found->layer : layer)->path + ": " + std::string(asset.name),
                      sound.GetError());
      size = recipe.contents.emplace_back(found->content).StoredSize();
    }
    const auto count = [&](PatchReport::Share& share) { share = {share.assets + 1, share.size + size}; };
    count(before ? report.changed : report.added);
    if (before && before->asset.inputs == asset.inputs && before->asset.output != asset.output)
      count(report.by_tools);
  }
  for (const ListedAsset& each : old_assets) {
    if (!new_build.Find(each.asset.id)) recipe.removals.push_back(each.asset.id);
  }
  report.removed = recipe.removals.size();
  // They keep the new build's load order.
  std::ranges::stable_sort(recipe.contents, {}, [&](const StoredContent& content) {
    return std::tuple(new_build.FindContent(content.output)->layer,
                      content.chunks.empty() ? 0 : content.chunks.front().offset);
  });
  GALLEY_ASSIGN(report.size, WritePak(recipe, file));
  return report;
}

}  // namespace galley
