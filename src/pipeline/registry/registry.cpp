#include "pipeline/registry/registry.h"
#include <algorithm>

namespace galley {

void Fields(auto& visit, Is<SourceEntry> auto& entry) {
  visit(entry.id, entry.claimed, entry.sidecar_stamp, entry.choices, entry.inputs, entry.steps,
        entry.requests, entry.live_count, entry.has_record, entry.has_edges, entry.has_diagnostics,
        entry.failed, entry.follows_stray_sidecar);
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
    if (entry.id.IsNil()) {
      unidentified_.insert(&entry);
    } else {
      by_id_[entry.id] = &entry;
    }
    return true;
  });
}

SourceEntry* Registry::Find(const VirtualPath& path) {
  return entries_.Find(path);
}

SourceEntry* Registry::Find(AssetId id) {
  SourceEntry** found = by_id_.Find(id);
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
  SetId(entry, {});
  ClearRecord(entry);
  unidentified_.erase(&entry);
  entries_.Erase(*entry.path);
}

void Registry::SetId(SourceEntry& entry, AssetId id) {
  entry.id.IsNil() ? (void)unidentified_.erase(&entry) : (void)by_id_.Erase(entry.id);
  entry.id = id;
  if (id.IsNil()) {
    unidentified_.insert(&entry);
  } else {
    by_id_[id] = &entry;
  }
  MarkChanged(entry);
}

const SourceEntry* Registry::FindStraySidecar(const SourceEntry& entry) const {
  if (!entry.follows_stray_sidecar || entry.sidecar_stamp != Stamp::kNone || entry.id.IsNil()) return nullptr;
  const SourceEntry* found = nullptr;
  for (const SourceEntry* other : unidentified_) {
    if (other->claimed == entry.id && other->importer == nullptr &&
        (found == nullptr || *other->path < *found->path))
      found = other;
  }
  return found;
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

void Registry::SetRecord(SourceEntry& entry, const SourceRecord& record) {
  unwritten_[*entry.path] = {Pack(record)};
  entry.has_record = true;
  entry.live_count = static_cast<std::uint32_t>(record.live.assets.size());
  entry.has_diagnostics = !record.diagnostics.empty();
  MarkChanged(entry);
}

void Registry::ClearRecord(SourceEntry& entry) {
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
