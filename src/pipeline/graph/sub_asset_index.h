// Which source an id belongs to, for references by id. The project's mutex guards it.
//
// A sub-asset's id is a hash, so only its source's import shows that it exists. Nothing here is stored. The
// records are gone through the first time that an id is no source's own, so other projects never pay for
// that.
#pragma once

#include <unordered_map>
#include <vector>

#include "pipeline/registry/registry.h"

namespace galley {

class SubAssetIndex {
 public:
  /// Takes in the ids of a source's latest import and of its live version. Returns those that came or went.
  std::vector<AssetId> Update(const SourceEntry& entry, const SourceRecord& record);

  /// The id of the source that has the sub-asset `id`, or last had it before going away. Else `id` itself.
  AssetId SourceOf(Registry& registry, AssetId id);

  /// The source whose main asset or sub-asset `id` is. Null if there is none.
  SourceEntry* FindOwner(Registry& registry, AssetId id) { return registry.Find(SourceOf(registry, id)); }

 private:
  std::unordered_map<AssetId, std::vector<AssetId>> ids_of_source_;  ///< Each sorted.
  std::unordered_map<AssetId, AssetId> source_of_id_;
  bool has_read_records_ = false;
};

}  // namespace galley
