#include "pipeline/registry/record_index.h"

#include <algorithm>
#include <numeric>

#include "pipeline/registry/naming.h"

namespace galley {
namespace {

bool IsOfKind(const Kind& actual, const Kind& wanted) {
  return actual == wanted || wanted == Kind();
}

}  // namespace

DraftIndex::DraftIndex(const ImportResult& import) : drafts_(import.assets), by_name_(drafts_.size()) {
  std::iota(by_name_.begin(), by_name_.end(), std::size_t{0});
  std::sort(by_name_.begin(), by_name_.end(), [&](std::size_t a, std::size_t b) {
    return std::tie(drafts_[a].name, a) < std::tie(drafts_[b].name, b);
  });
}

std::optional<std::size_t> DraftIndex::Find(const Kind& kind, std::string_view name) const {
  auto next = std::partition_point(by_name_.begin(), by_name_.end(),
                                   [&](std::size_t index) { return drafts_[index].name < name; });
  for (; next != by_name_.end() && drafts_[*next].name == name; ++next) {
    if (IsOfKind(drafts_[*next].kind, kind)) return *next;
  }
  return std::nullopt;
}

std::unordered_map<AssetId, std::size_t> DraftsById(const ImportResult& import, AssetId source,
                                                    const SidecarChoices& choices) {
  std::unordered_map<AssetId, std::size_t> positions;
  for (std::size_t index = 0; index < import.assets.size(); ++index)
    positions.emplace(IdOfDraft(source, choices, import.assets[index]), index);
  return positions;
}

AssetIndex::AssetIndex(std::span<const AssetRecord> assets) {
  for (const AssetRecord& asset : assets) {
    by_id_.push_back(&asset);
    if (asset.variant.empty()) own_by_name_.push_back(&asset);
    for (const Settings& request : asset.serves)
      variants_.emplace(HashOfPacked(asset.origin, request), &asset);
  }
  std::ranges::sort(by_id_, {}, &AssetRecord::id);
  std::sort(own_by_name_.begin(), own_by_name_.end(), [](const AssetRecord* a, const AssetRecord* b) {
    return std::tie(a->origin, a) < std::tie(b->origin, b);
  });
}

const AssetRecord* AssetIndex::Find(AssetId id) const {
  const auto found = std::ranges::lower_bound(by_id_, id, {}, &AssetRecord::id);
  return found != by_id_.end() && (*found)->id == id ? *found : nullptr;
}

const AssetRecord* AssetIndex::FindReferenced(const Reference& reference) const {
  if (!variants_.empty()) {
    for (auto [next, end] = variants_.equal_range(HashOfPacked(reference.name, reference.request));
         next != end; ++next) {
      if (IsOfKind(next->second->kind, reference.kind)) return next->second;
    }
  }
  auto next = std::ranges::lower_bound(own_by_name_, reference.name, {}, &AssetRecord::origin);
  for (; next != own_by_name_.end() && (*next)->origin == reference.name; ++next) {
    if (IsOfKind((*next)->kind, reference.kind)) return *next;
  }
  return nullptr;
}

}  // namespace galley
