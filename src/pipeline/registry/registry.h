// Every source that the pipeline knows, by path and by id. The project's mutex guards it.
//
// An entry holds just what is needed to tell that a source is up to date, and stays in memory. Its record
// stays in the database until the source is worked on.
#pragma once

#include <map>
#include <set>
#include <unordered_set>

#include "base/stable_map.h"
#include "pipeline/config/sidecar.h"
#include "pipeline/config/step_table.h"
#include "pipeline/files/stamp.h"
#include "pipeline/registry/record_index.h"
#include "pipeline/registry/registry_file.h"
#include "steps/other_tools.h"

namespace galley {

/// A source, or a sidecar whose source is gone.
struct SourceEntry {
  const VirtualPath* path = nullptr;
  const Registered<Importer>* importer = nullptr;  ///< Null unless the source is there.

  AssetId id;       ///< Nil unless the source is there and no other claims the same id.
  AssetId claimed;  ///< The id in its sidecar, or nil. Only `Registry::SetClaim` changes it.
  Stamp sidecar_stamp = Stamp::kNone;  ///< Of the file where its sidecar should be, even another tool's.
  Bytes choices;                       ///< Packed SidecarChoices, or empty.

  /// Covers the source's content, path, id, settings and set.
  StateDigest inputs = StateDigest::kNone;

  /// Covers the versions of all steps, as of the last time that the source's own steps were seen to be
  /// current.
  ShortDigest steps = ShortDigest::kNone;

  /// Covers the members of its set as they are now, and is kNone if it is alone. `SourceSets` keeps it.
  ShortDigest set = ShortDigest::kNone;

  /// Covers what other sources asked of it. It is kNone if the source never came to planning.
  StateDigest requests = StateDigest::kNone;

  std::uint32_t live_count = 0;
  OtherTool other_tool = OtherTool::kNone;  ///< The tool whose file `<source>.meta` is, if not galley.
  bool has_sidecar = false;                 ///< One of galley's own.
  bool has_record = false;
  bool has_edges = false;  ///< It reads, refers to or is named like something else, so `inputs` is not all.
  bool has_diagnostics = false;
  bool failed = false;
  bool follows_stray_sidecar = false;  ///< It moved, and its sidecar stayed behind.

  bool stale = false;
  bool in_progress = false;       ///< It has been admitted, and has not settled.
  bool id_is_handed_out = false;  ///< An editor has been given its id, which is then no longer provisional.
  bool observed = false;          ///< Scratch, while every file is identified.
  bool listed = false;            ///< Scratch, while repeats are dropped from a list of entries.
  std::uint32_t publication =
      0;  ///< The number of the publication that puts its last result in the manifest.
  std::uint32_t changed_place =
      0;  ///< One more than its place in the registry's list of changed entries, or zero.

  /// Whether its sidecar holds an id that it did not get, because another source has the same one.
  bool HasClashingClaim() const { return importer != nullptr && !claimed.IsNil() && claimed != id; }

  SidecarChoices Choices() const {
    return choices.empty() ? SidecarChoices{} : Unpack<SidecarChoices>(choices).value_or(SidecarChoices{});
  }
};

struct EntriesByPath {
  bool operator()(const SourceEntry* a, const SourceEntry* b) const { return *a->path < *b->path; }
};

using SortedEntries = std::set<SourceEntry*, EntriesByPath>;

/// Where a record is to be found. It can be read on any thread, without the project's mutex.
struct RecordLocation {
  VirtualPath path;
  Bytes packed;  ///< A copy of the record, or empty if it is only in the file.
  RegistryFile* file = nullptr;

  /// Returns nothing if the record is damaged or has been erased. It may also be newer than the location.
  std::optional<SourceRecord> Read() const;
};

/// Records that are read from the registry's file ahead of their use, while the project's mutex is not held.
struct FetchedRecords {
  RegistryFile* file = nullptr;
  std::uint64_t save_count = 0;  ///< They can be trusted only until the registry is next saved.
  std::vector<std::pair<VirtualPath, SharedRecord>>
      records;  ///< Sorted. A record is null until it has been read.

  void Fetch();
};

/// Packed records by path. An empty one stands for a record that has been erased.
using PackedRecords = StableMap<VirtualPath, Bytes>;

/// Copies of the entries that have changed, to be turned into rows once the project's mutex is released.
struct ChangedEntries {
  std::vector<VirtualPath> erased;
  std::vector<std::pair<VirtualPath, SourceEntry>> entries;

  void AddRows(std::vector<Row>& rows) const;
};

class Registry {
 public:
  /// Reads the entries. `file` must outlive the registry.
  void Load(RegistryFile& file, std::size_t expected_count);

  SourceEntry* Find(const VirtualPath& path);
  SourceEntry* Find(AssetId id) const;

  /// Like Find, but only a source that is there.
  SourceEntry* FindSource(const VirtualPath& path);

  /// Starts to fetch the memory that a look-up of `path` will need.
  void Prefetch(const VirtualPath& path) const { entries_.Prefetch(path); }

  SourceEntry& FindOrAdd(const VirtualPath& path);
  void Erase(SourceEntry& entry);
  void SetId(SourceEntry& entry, AssetId id);
  void SetClaim(SourceEntry& entry, AssetId claimed);

  /// Call after changing any member of `entry` that is above `stale`.
  void MarkChanged(SourceEntry& entry);

  /// Makes a source stale, in this run and the next, whatever its inputs say.
  void Invalidate(SourceEntry& entry);

  /// An empty record if it has none. One that cannot be read also sets IsDamaged, and makes the source stale.
  SourceRecord GetRecord(SourceEntry& entry);

  /// Returns the same as GetRecord. A large record is unpacked once, however many sources ask for it.
  /// It is taken from `fetched` if that has it, and it has not changed since.
  SharedRecord ShareRecord(SourceEntry& entry, const FetchedRecords* fetched = nullptr);

  /// Returns nothing if the entry has no record. This never reads the file.
  std::optional<RecordLocation> Locate(const SourceEntry& entry) const;

  /// Lists those of `sources` that are up to date and whose records are only in the file. `sources` must be
  /// sorted.
  FetchedRecords ListRecordsToFetch(std::span<const VirtualPath> sources);

  /// Keeps the large ones among `fetched`, so that nobody else has to read them.
  void ShareLargeRecords(const FetchedRecords& fetched);

  void SetRecord(SourceEntry& entry, const SourceRecord& record) { SetRecord(entry, record, Pack(record)); }
  void SetRecord(SourceEntry& entry, const SourceRecord& record, Bytes packed);
  void ClearRecord(SourceEntry& entry);

  void ForEach(const auto& visit) {
    entries_.ForEach([&](const VirtualPath& /*path*/, SourceEntry& entry) { visit(entry); });
  }

  /// Entries with no id: sidecars with no source, and sources whose sidecars clash.
  const std::unordered_set<SourceEntry*>& Unidentified() const { return unidentified_; }

  /// Returns the entries whose sidecars hold `id` although they do not have that id, sorted by path. They are
  /// sidecars with no source, and sources that lost a clash or have yet to be given their ids.
  /// The set lasts until any id or claim changes.
  const SortedEntries& UnmetClaims(AssetId id) const;

  /// Returns every source for which `HasClashingClaim` is true, sorted by path.
  std::vector<SourceEntry*> ClashingSources() const;

  /// Whether any source has `id`, or any sidecar holds it.
  bool IsTaken(AssetId id) const { return by_id_.Contains(id) || unmet_claims_.contains(id); }

  /// The sidecar that a moved source left behind, until it has followed.
  const SourceEntry* FindStraySidecar(const SourceEntry& entry) const;

  bool IsDamaged() const { return damaged_; }
  void SetDamaged(bool damaged) { damaged_ = damaged; }

  // Saving has three parts, which one thread runs in order. Only the first and the last need the project's
  // mutex.

  /// Returns the entries to write, and sets the records to write aside. kAll also reads every record, so that
  /// the file can be started afresh. The result takes over the memory of `spare`, which may be an earlier
  /// result.
  ChangedEntries BeginSave(RowSelection selection, ChangedEntries spare = {});

  /// Returns a row for each record that has been set aside since the last save that ended.
  std::vector<Row> RecordRows() const;

  /// Says that the rows are in the file. Returns the records that were set aside, for the caller to free.
  PackedRecords EndSave();

 private:
  const Bytes* FindUnwritten(const VirtualPath& path) const;
  void IndexClaim(SourceEntry& entry);
  void UnindexClaim(SourceEntry& entry);
  void Index(SourceEntry& entry);
  void Unindex(SourceEntry& entry);
  void Unshare(const SourceEntry& entry);

  RegistryFile* file_ = nullptr;
  StableMap<VirtualPath, SourceEntry> entries_;
  std::size_t cursor_ = 0;  ///< A scan goes through the paths in the order in which they were loaded.
  StableMap<AssetId, SourceEntry*> by_id_;
  std::unordered_set<SourceEntry*> unidentified_;
  std::unordered_map<AssetId, SortedEntries> unmet_claims_;
  std::unordered_map<const SourceEntry*, SharedRecord> shared_;
  std::size_t shared_parts_ = 0;  ///< A measure of the memory that `shared_` holds.
  PackedRecords unwritten_;
  PackedRecords being_written_;
  std::uint64_t save_count_ = 0;
  std::vector<SourceEntry*> changed_;  ///< An entry that has been erased since leaves a null here.
  std::vector<VirtualPath> erased_;
  bool damaged_ = false;
};

}  // namespace galley
