// Look-ups in a source's drafts and assets. One model may have thousands of each, and as many other sources
// may refer to them, so no look-up goes through the whole list.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>

#include "pipeline/config/sidecar.h"
#include "pipeline/registry/records.h"

namespace galley {

/// The import must outlive its index, unchanged.
class DraftIndex {
 public:
  explicit DraftIndex(const ImportResult& import);

  /// Returns the position of the draft with that kind and name. A kind with no name stands for any kind.
  std::optional<std::size_t> Find(const Kind& kind, std::string_view name) const;

  /// Returns the position of the reference's target, if that is another draft of the same import.
  std::optional<std::size_t> FindWithinSource(const Reference& reference) const {
    return reference.NamesOwnSource() ? Find(reference.kind, reference.name) : std::nullopt;
  }

 private:
  std::span<const AssetDraft> drafts_;
  std::vector<std::size_t> by_name_;
};

/// Returns the position of each draft by the id that it gets in the source whose id is `source`.
std::unordered_map<AssetId, std::size_t> DraftsById(const ImportResult& import, AssetId source,
                                                    const SidecarChoices& choices);

/// The assets must outlive their index, and keep their ids and names. Each look-up returns null on a miss.
class AssetIndex {
 public:
  explicit AssetIndex(std::span<const AssetRecord> assets);

  const AssetRecord* Find(AssetId id) const;

  /// Returns the asset that `reference` means: the variant that serves its request, else the draft's own.
  const AssetRecord* FindReferenced(const Reference& reference) const;

 private:
  std::vector<const AssetRecord*> by_id_;
  std::vector<const AssetRecord*> own_by_name_;

  /// Each variant, by a hash of its draft's name and of a request that it serves.
  std::unordered_multimap<Hash, const AssetRecord*> variants_;
};

/// A record that cannot change, for all the sources that refer to it to share.
struct IndexedRecord : SourceRecord {
  explicit IndexedRecord(SourceRecord record)
      : SourceRecord(std::move(record)), drafts(import), live_assets(live.assets) {}
  IndexedRecord(const IndexedRecord&) = delete;
  IndexedRecord& operator=(const IndexedRecord&) = delete;

  DraftIndex drafts;
  AssetIndex live_assets;
};

using SharedRecord = std::shared_ptr<const IndexedRecord>;

}  // namespace galley
