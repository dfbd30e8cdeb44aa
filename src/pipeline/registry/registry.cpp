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
        entry.requests, entry.set, entry.live_count, entry.other_tool, entry.has_sidecar, entry.has_record,
        entry.has_edges, entry.has_diagnostics, entry.failed, entry.follows_stray_sidecar);
}

void Registry::Load(RegistryFile& file, std::size_t expected_count) {
  file_ = &file;
  entries_.Reserve(expected_count);
  by_id_.Reserve(expected_count);
  using Loaded = std::pair<VirtualPath, SourceEntry>;
  const auto parse = [&](ByteSpan key, ByteSpan value) -> std::optional<Loaded> {
    std::optional<SourceEntry> entry = Unpack<SourceEntry>(value);
    if (!entry) return std::nullopt;
    VirtualPath path = VirtualPath::Trusted(std::string(AsText(key)));
    entries_.Prefetch(path);
    by_id_.Prefetch(entry->id);
    return Loaded(std::move(path), *std::move(entry));
  };
  damaged_ = !file.LoadAll(Table::kSources, parse, [&](Loaded& loaded) {
    if (!loaded.second.id.IsNil() && by_id_.Contains(loaded.second.id)) return false;
    const auto [found, is_new] = entries_.FindOrAdd(std::move(loaded.first), std::move(loaded.second));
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
  if (SourceEntry* known = entries_.FindInOrder(path, cursor_)) return *known;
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
  changed_[entry.changed_place - 1] = nullptr;
  erased_.push_back(*entry.path);
  entries_.Erase(*entry.path);
}

void Registry::Index(SourceEntry& entry) {
  if (entry.id.IsNil()) {
    unidentified_.insert(&entry);
  } else {
    by_id_[entry.id] = &entry;
  }
  IndexClaim(entry);
}

void Registry::IndexClaim(SourceEntry& entry) {
  if (!entry.claimed.IsNil() && entry.claimed != entry.id) unmet_claims_[entry.claimed].insert(&entry);
}

void Registry::Unindex(SourceEntry& entry) {
  entry.id.IsNil() ? (void)unidentified_.erase(&entry) : (void)by_id_.Erase(entry.id);
  UnindexClaim(entry);
}

void Registry::UnindexClaim(SourceEntry& entry) {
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
  UnindexClaim(entry);
  entry.claimed = claimed;
  IndexClaim(entry);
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
  if (entry.changed_place != 0) return;
  changed_.push_back(&entry);
  entry.changed_place = static_cast<std::uint32_t>(changed_.size());
}

void Registry::Invalidate(SourceEntry& entry) {
  entry.inputs = StateDigest::kNone;
  entry.stale = true;
  MarkChanged(entry);
}

const Bytes* Registry::FindUnwritten(const VirtualPath& path) const {
  const Bytes* packed = unwritten_.Find(path);
  return packed != nullptr ? packed : being_written_.Find(path);
}

std::optional<RecordLocation> Registry::Locate(const SourceEntry& entry) const {
  if (!entry.has_record) return std::nullopt;
  const Bytes* packed = FindUnwritten(*entry.path);
  return RecordLocation{*entry.path, packed != nullptr ? *packed : Bytes(), file_};
}

std::optional<SourceRecord> RecordLocation::Read() const {
  if (!packed.empty()) return Unpack<SourceRecord>(packed);
  const std::optional<Bytes> row = file->Read(Table::kRecords, path.Text());
  return row ? Unpack<SourceRecord>(*row) : std::nullopt;
}

FetchedRecords Registry::ListRecordsToFetch(std::span<const VirtualPath> sources) {
  FetchedRecords fetched{file_, save_count_};
  for (const VirtualPath& path : sources) {
    const SourceEntry* entry = FindSource(path);
    if (entry != nullptr && entry->has_record && !entry->stale && !shared_.contains(entry) &&
        FindUnwritten(path) == nullptr)
      fetched.records.emplace_back(path, nullptr);
  }
  return fetched;
}

void FetchedRecords::Fetch() {
  for (auto& [path, record] : records) {
    if (std::optional<SourceRecord> read = RecordLocation{path, {}, file}.Read())
      record = std::make_shared<const IndexedRecord>(*std::move(read));
  }
}

void Registry::ShareLargeRecords(const FetchedRecords& fetched) {
  for (const auto& [path, record] : fetched.records) {
    if (SourceEntry* entry = record && PartsOf(*record) >= kLeastSharedParts ? Find(path) : nullptr)
      ShareRecord(*entry, &fetched);
  }
}

SourceRecord Registry::GetRecord(SourceEntry& entry) {
  if (!entry.has_record) return {};
  const Bytes* packed = FindUnwritten(*entry.path);
  std::optional<SourceRecord> record =
      packed != nullptr ? Unpack<SourceRecord>(*packed) : RecordLocation{*entry.path, {}, file_}.Read();
  if (record) return *std::move(record);
  damaged_ = true;
  ClearRecord(entry);
  entry.stale = true;
  return {};
}

SharedRecord Registry::ShareRecord(SourceEntry& entry, const FetchedRecords* fetched) {
  if (const auto known = shared_.find(&entry); known != shared_.end()) return known->second;
  SharedRecord record;
  if (fetched != nullptr && fetched->save_count == save_count_ && FindUnwritten(*entry.path) == nullptr) {
    const auto found = std::partition_point(fetched->records.begin(), fetched->records.end(),
                                            [&](const auto& each) { return each.first < *entry.path; });
    if (found != fetched->records.end() && found->first == *entry.path) record = found->second;
  }
  if (!record) record = std::make_shared<const IndexedRecord>(GetRecord(entry));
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

void Registry::SetRecord(SourceEntry& entry, const SourceRecord& record, Bytes packed) {
  Unshare(entry);
  unwritten_[*entry.path] = std::move(packed);
  entry.has_record = true;
  entry.live_count = static_cast<std::uint32_t>(record.live.assets.size());
  entry.has_diagnostics = !record.diagnostics.empty();
  MarkChanged(entry);
}

void Registry::ClearRecord(SourceEntry& entry) {
  Unshare(entry);
  if (entry.has_record) unwritten_[*entry.path] = {};
  entry.inputs = entry.requests = StateDigest::kNone;
  entry.live_count = 0;
  entry.has_record = entry.has_edges = entry.has_diagnostics = entry.failed = false;
  MarkChanged(entry);
}

ChangedEntries Registry::BeginSave(RowSelection selection, ChangedEntries spare) {
  if (selection == RowSelection::kAll) {
    ForEach([&](SourceEntry& entry) {
      const SourceRecord record = GetRecord(entry);
      if (entry.has_record) SetRecord(entry, record);
      MarkChanged(entry);
    });
  }
  ChangedEntries changes{std::exchange(erased_, {}), std::move(spare.entries)};
  changes.entries.clear();
  changes.entries.reserve(changed_.size());
  for (SourceEntry* entry : changed_) {
    if (entry == nullptr) continue;
    entry->changed_place = 0;
    changes.entries.emplace_back(*entry->path, *entry);
  }
  changed_.clear();

  // Records that a failed save has left are written with the new ones.
  if (being_written_.IsEmpty()) {
    std::swap(being_written_, unwritten_);
  } else {
    std::exchange(unwritten_, {}).ForEach([&](const VirtualPath& path, Bytes& packed) {
      being_written_[path] = std::move(packed);
    });
  }
  return changes;
}

void ChangedEntries::AddRows(std::vector<Row>& rows) const {
  for (const VirtualPath& path : erased) rows.push_back({path.Text()});
  // Rows load in the order in which they were first written, and a pass over two tables is quickest if they
  // agree.
  const auto first = static_cast<std::ptrdiff_t>(rows.size());
  for (const auto& [path, entry] : entries) rows.push_back({path.Text(), Pack(entry)});
  std::sort(rows.begin() + first, rows.end(), [](const Row& a, const Row& b) { return a.key < b.key; });
}

std::vector<Row> Registry::RecordRows() const {
  std::vector<Row> rows;
  rows.reserve(being_written_.Size());
  being_written_.ForEach([&](const VirtualPath& path, const Bytes& packed) {
    rows.push_back({path.Text(), packed.empty() ? std::nullopt : std::optional(packed)});
  });
  return rows;
}

PackedRecords Registry::EndSave() {
  ++save_count_;
  return std::exchange(being_written_, {});
}

}  // namespace galley
