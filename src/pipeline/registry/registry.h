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

/// A digest of what a result was made from. The result is current while the present state gives the same one.
enum class Basis : std::uint64_t {
  kNone,  ///< Nothing was made from it.
};

/// A source, or a sidecar whose source is gone.
struct SourceEntry {
  const VirtualPath* path = nullptr;
  const Registered<Importer>* importer = nullptr;  ///< Null unless the source is there.

  AssetId id;       ///< Nil unless the source is there and no other claims the same id.
  AssetId claimed;  ///< The id in its sidecar, or nil. Only `Registry::SetClaim` changes it.
  Stamp sidecar_stamp = Stamp::kNone;  ///< Of the file where its sidecar should be, even another tool's.
  Bytes choices;                       ///< Packed SidecarChoices, or empty.

  Basis inputs = Basis::kNone;    ///< Content, path, id and settings.
  Basis steps = Basis::kNone;     ///< Every step's version, when its own were last seen to be current.
  Basis requests = Basis::kNone;  ///< kNone if it never came to planning.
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
  bool row_changed = false;
  bool observed = false;          ///< Scratch, while every file is identified.
  std::uint16_t unpublished = 0;  ///< Results that the manifest on disk does not show yet.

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

class Registry {
 public:
  /// Reads the entries. `file` must outlive the registry.
  void Load(RegistryFile& file, std::size_t expected_count);

  SourceEntry* Find(const VirtualPath& path);
  SourceEntry* Find(AssetId id) const;

  /// Like Find, but only a source that is there.
  SourceEntry* FindSource(const VirtualPath& path);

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
  SharedRecord ShareRecord(SourceEntry& entry);

  void SetRecord(SourceEntry& entry, const SourceRecord& record);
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

  /// Adds the rows to write. kAll also reads every record, so that the file can be started afresh.
  void TakeChangedRows(RowSelection selection, TableChanges& changes);

  /// The rows last taken are in the file, so their records need not stay in memory.
  void ForgetWritten();

 private:
  struct UnwrittenRecord {
    Bytes packed;
    bool taken = false;
  };

  void Index(SourceEntry& entry);
  void Unindex(SourceEntry& entry);
  void Unshare(const SourceEntry& entry);

  RegistryFile* file_ = nullptr;
  StableMap<VirtualPath, SourceEntry> entries_;
  StableMap<AssetId, SourceEntry*> by_id_;
  std::unordered_set<SourceEntry*> unidentified_;
  std::unordered_map<AssetId, SortedEntries> unmet_claims_;
  std::unordered_map<const SourceEntry*, SharedRecord> shared_;
  std::size_t shared_parts_ = 0;  ///< A measure of the memory that `shared_` holds.
  StableMap<VirtualPath, UnwrittenRecord> unwritten_;
  std::vector<VirtualPath> changed_;
  bool damaged_ = false;
};

}  // namespace galley
