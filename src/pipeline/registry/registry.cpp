#include "pipeline/registry/registry.h"

#include <algorithm>
#include <cassert>

namespace galley {
namespace {

/// A record with fewer parts than this is as quick to unpack again as to keep.
constexpr std::size_t kLeastSharedParts = 16;

/// Once the shared records have this many parts, about 100 MB, they are all let go.
constexpr std::size_t kMostSharedParts = 200'000;

/// Counts what makes a record large: its assets, and what they read and refer to.
std::size_t PartsOf(const SourceRecord& record) {
  std::size_t parts = record.live.assets.size() + record.reads.size() + record.diagnostics.size();
  for (const AssetDraft& draft : record.import.assets) parts += 1 + draft.references.size();
  return parts;
}

}  // namespace

void Fields(auto& visit, Is<SourceEntry> auto& entry) {
  visit(entry.id, entry.claimed, entry.sidecar_stamp, entry.choices, entry.inputs, entry.steps,
        entry.requests, entry.live_count, entry.other_tool, entry.has_sidecar, entry.has_record,
        entry.has_edges, entry.has_diagnostics, entry.failed, entry.follows_stray_sidecar);
}

void Registry::Load(RegistryFile& file, std::size_t expected_count) {
  file_ = &file;
  entries_.Reserve(expected_count);
  by_id_.Reserve(expected_count);
  damaged_ = !file.ReadAll(Table::kSources, [&](ByteSpan key, ByteSpan value) {
    std::optional<SourceEntry> loaded = Unpack<SourceEntry>(value);
    if (!loaded || (!loaded->id.IsNil() && by_id_.Contains(loaded->id))) return false;
    const auto [found, is_new] =
        entries_.FindOrAdd(VirtualPath::Trusted(std::string(AsText(key))), *std::move(loaded));
    if (!is_new) return false;
    SourceEntry& entry = found.second;
    entry.path = &found.first;
    Index(entry);
    return true;
  });
}

SourceEntry* Registry::Find(const VirtualPath& path) {
  return entries_.Find(path);
}

SourceEntry* Registry::Find(AssetId id) const {
  SourceEntry* const* found = by_id_.Find(id);
  return found == nullptr ? nullptr : *found;
}

SourceEntry* Registry::FindSource(const VirtualPath& path) {
  SourceEntry* entry = Find(path);
  return entry != nullptr && entry->importer != nullptr ? entry : nullptr;
}

SourceEntry& Registry::FindOrAdd(const VirtualPath& path) {
  const auto [found, is_new] = entries_.FindOrAdd(path);
  if (is_new) {
    found.second.path = &found.first;
    unidentified_.insert(&found.second);
    MarkChanged(found.second);
  }
  return found.second;
}

void Registry::Erase(SourceEntry& entry) {
  ClearRecord(entry);
  Unindex(entry);
  entries_.Erase(*entry.path);
}

void Registry::Index(SourceEntry& entry) {
  if (entry.id.IsNil()) {
    unidentified_.insert(&entry);
  } else {
    by_id_[entry.id] = &entry;
  }
  if (!entry.claimed.IsNil() && entry.claimed != entry.id) unmet_claims_[entry.claimed].insert(&entry);
}

void Registry::Unindex(SourceEntry& entry) {
  entry.id.IsNil() ? (void)unidentified_.erase(&entry) : (void)by_id_.Erase(entry.id);
  if (entry.claimed.IsNil() || entry.claimed == entry.id) return;
  const auto claims = unmet_claims_.find(entry.claimed);
  assert(claims != unmet_claims_.end());
  claims->second.erase(&entry);
  if (claims->second.empty()) unmet_claims_.erase(claims);
}

void Registry::SetId(SourceEntry& entry, AssetId id) {
  assert(id.IsNil() || Find(id) == nullptr || Find(id) == &entry);
  Unindex(entry);
  entry.id = id;
  entry.id_is_handed_out = false;
  Index(entry);
  MarkChanged(entry);
}

void Registry::SetClaim(SourceEntry& entry, AssetId claimed) {
  if (claimed == entry.claimed) return;
  Unindex(entry);
  entry.claimed = claimed;
  Index(entry);
  MarkChanged(entry);
}

const SortedEntries& Registry::UnmetClaims(AssetId id) const {
  static const SortedEntries none;
  const auto found = unmet_claims_.find(id);
  return found != unmet_claims_.end() ? found->second : none;
}

std::vector<SourceEntry*> Registry::ClashingSources() const {
  std::vector<SourceEntry*> entries;
  for (const auto& [id, claimants] : unmet_claims_)
    std::ranges::copy_if(claimants, std::back_inserter(entries), &SourceEntry::HasClashingClaim);
  std::sort(entries.begin(), entries.end(), EntriesByPath());
  return entries;
}

const SourceEntry* Registry::FindStraySidecar(const SourceEntry& entry) const {
  if (!entry.follows_stray_sidecar || entry.has_sidecar || entry.id.IsNil()) return nullptr;
  for (const SourceEntry* other : UnmetClaims(entry.id)) {
    if (other->importer == nullptr) return other;
  }
  return nullptr;
}

void Registry::MarkChanged(SourceEntry& entry) {
  if (!std::exchange(entry.row_changed, true)) changed_.push_back(*entry.path);
}

void Registry::Invalidate(SourceEntry& entry) {
  entry.inputs = Basis::kNone;
  entry.stale = true;
  MarkChanged(entry);
}

SourceRecord Registry::GetRecord(SourceEntry& entry) {
  if (!entry.has_record) return {};

  std::optional<SourceRecord> record;
  if (const UnwrittenRecord* unwritten = unwritten_.Find(*entry.path)) {
    record = Unpack<SourceRecord>(unwritten->packed);
  } else if (const std::optional<Bytes> packed = file_->Read(Table::kRecords, entry.path->Text())) {
    record = Unpack<SourceRecord>(*packed);
  }
  if (record) return *std::move(record);
  damaged_ = true;
  ClearRecord(entry);
  entry.stale = true;
  return {};
}

SharedRecord Registry::ShareRecord(SourceEntry& entry) {
  if (const auto known = shared_.find(&entry); known != shared_.end()) return known->second;
  SharedRecord record = std::make_shared<const IndexedRecord>(GetRecord(entry));
  const std::size_t parts = PartsOf(*record);
  if (parts < kLeastSharedParts) return record;
  if (shared_parts_ > kMostSharedParts + 2 * parts) {
    shared_.clear();
    shared_parts_ = 0;
  }
  shared_parts_ += parts;
  shared_.emplace(&entry, record);
  return record;
}

void Registry::Unshare(const SourceEntry& entry) {
  if (const auto shared = shared_.extract(&entry)) shared_parts_ -= PartsOf(*shared.mapped());
}

void Registry::SetRecord(SourceEntry& entry, const SourceRecord& record) {
  Unshare(entry);
  unwritten_[*entry.path] = {Pack(record)};
  entry.has_record = true;
  entry.live_count = static_cast<std::uint32_t>(record.live.assets.size());
  entry.has_diagnostics = !record.diagnostics.empty();
  MarkChanged(entry);
}

void Registry::ClearRecord(SourceEntry& entry) {
  Unshare(entry);
  if (entry.has_record) unwritten_[*entry.path] = {};
  entry.inputs = entry.requests = Basis::kNone;
  entry.live_count = 0;
  entry.has_record = entry.has_edges = entry.has_diagnostics = entry.failed = false;
  MarkChanged(entry);
}

void Registry::TakeChangedRows(RowSelection selection, TableChanges& changes) {
  if (selection == RowSelection::kAll) {
    ForEach([&](SourceEntry& entry) {
      const SourceRecord record = GetRecord(entry);
      if (entry.has_record) SetRecord(entry, record);
      MarkChanged(entry);
    });
  }
  // Rows load in the order in which they were first written, and a pass over two tables is quickest if they
  // agree.
  std::sort(changed_.begin(), changed_.end());
  for (const VirtualPath& path : std::exchange(changed_, {})) {
    Row& row = changes[static_cast<std::size_t>(Table::kSources)].emplace_back(Row{path.Text()});
    if (SourceEntry* entry = Find(path)) {
      entry->row_changed = false;
      row.value = Pack(*entry);
    }
  }
  unwritten_.ForEach([&](const VirtualPath& path, UnwrittenRecord& record) {
    if (std::exchange(record.taken, true)) return;
    Row& row = changes[static_cast<std::size_t>(Table::kRecords)].emplace_back(Row{path.Text()});
    if (!record.packed.empty()) row.value = record.packed;
  });
}

void Registry::ForgetWritten() {
  unwritten_.ForEach([&](const VirtualPath& path, const UnwrittenRecord& record) {
    if (record.taken) unwritten_.Erase(path);
  });
}

}  // namespace galley
