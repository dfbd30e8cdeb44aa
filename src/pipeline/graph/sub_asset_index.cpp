#include "pipeline/graph/sub_asset_index.h"

#include <algorithm>

#include "pipeline/registry/naming.h"

namespace galley {
namespace {

std::vector<AssetId> SubAssetIds(const SourceEntry& entry, const SourceRecord& record) {
  std::vector<AssetId> ids;
  if (record.import.assets.size() <= 1 && record.live.assets.size() <= 1) return ids;
  const SidecarChoices choices = entry.Choices();
  for (const AssetDraft& draft : record.import.assets) ids.push_back(IdOfDraft(entry.id, choices, draft));
  for (const AssetRecord& asset : record.live.assets) ids.push_back(asset.id);
  std::erase(ids, entry.id);
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace

std::vector<AssetId> SubAssetIndex::Update(const SourceEntry& entry, const SourceRecord& record) {
  std::vector<AssetId> ids = SubAssetIds(entry, record);
  if (entry.id.IsNil() || (ids.empty() && !ids_of_source_.contains(entry.id))) return {};
  std::vector<AssetId>& known = ids_of_source_[entry.id];
  std::vector<AssetId> changed;
  std::ranges::set_symmetric_difference(known, ids, std::back_inserter(changed));
  for (const AssetId id : changed) {
    if (source_of_id_.erase(id) == 0) source_of_id_[id] = entry.id;
  }
  known = std::move(ids);
  return changed;
}

AssetId SubAssetIndex::SourceOf(Registry& registry, AssetId id) {
  if (registry.Find(id) != nullptr) return id;
  if (!std::exchange(has_read_records_, true)) {
    registry.ForEach([&](SourceEntry& entry) {
      if ((entry.live_count > 1 || entry.failed) && !ids_of_source_.contains(entry.id))
        Update(entry, registry.GetRecord(entry));
    });
  }
  const auto found = source_of_id_.find(id);
  return found == source_of_id_.end() ? id : found->second;
}

}  // namespace galley
