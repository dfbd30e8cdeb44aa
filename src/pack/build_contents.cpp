#include "pack/build_contents.h"

#include <algorithm>
#include <unordered_map>

#include "base/serial.h"

namespace galley {
namespace {

using GroupById = std::unordered_map<AssetId, std::string_view>;

std::vector<PakOutsideReference> FindOutsideReferences(std::string_view group,
                                                       std::span<const ManifestAsset> assets,
                                                       const GroupById& group_by_id) {
  std::map<AssetId, std::string_view> targets;
  for (const ManifestAsset& asset : assets) {
    for (const AssetId id : asset.dependencies.last(asset.on_demand_count)) {
      const auto target = group_by_id.find(id);
      if (target != group_by_id.end() && target->second != group && target->second != kMainGroup)
        targets.insert(*target);
    }
  }
  std::vector<PakOutsideReference> references;
  references.reserve(targets.size());
  for (const auto& [id, name] : targets) references.push_back({id, PakGroupName::Of(name)});
  return references;
}

}  // namespace

std::vector<PakGroupRecord> BuildContents::Records() const {
  std::vector<PakGroupRecord> records;
  for (const auto& [name, group] : groups) {
    if (name != kMainGroup) records.push_back({PakGroupName::Of(name), group.content});
  }
  return records;
}

BuildContents DescribeBuild(std::span<const GroupedAsset> assets,
                            std::span<const std::string_view> other_groups) {
  BuildContents contents;
  contents.groups.try_emplace(std::string(kMainGroup));
  for (const std::string_view group : other_groups) contents.groups.try_emplace(std::string(group));
  GroupById group_by_id;
  for (const auto& [asset, group] : assets) {
    contents.groups[std::string(group)].assets.push_back(asset);
    group_by_id.emplace(asset.id, group);
  }
  std::vector<Hash> hashes;
  for (auto& [name, group] : contents.groups) {
    group.outside_references = FindOutsideReferences(name, group.assets, group_by_id);
    group.content = HashOfPacked(name, VisibleHash(group.assets), BytesOf(group.outside_references));
    hashes.push_back(group.content);
  }
  contents.build = Hash::Of(BytesOf(hashes));
  return contents;
}

Hash VisibleHash(const ManifestAsset& asset) {
  return HashOfPacked(asset.id, asset.name, asset.kind, asset.output, asset.standing, BytesOf(asset.aliases),
                      BytesOf(asset.dependencies), asset.on_demand_count, BytesOf(asset.slices));
}

Hash VisibleHash(std::span<const ManifestAsset> assets) {
  std::vector<Hash> hashes;
  for (const ManifestAsset& asset : assets) hashes.push_back(VisibleHash(asset));
  std::ranges::sort(hashes);
  return Hash::Of(BytesOf(hashes));
}

}  // namespace galley
