// Every source that the pipeline knows, by path and by id. The project's mutex guards it.
//
// An entry holds just what is needed to tell that a source is up to date, and stays in memory. Its record
// stays in the database until the source is worked on.
#pragma once

#include <map>

#include <unordered_set>

#include "base/stable_map.h"
#include "pipeline/config/sidecar.h"
#include "pipeline/config/step_table.h"
#include "pipeline/files/stamp.h"
#include "pipeline/registry/records.h"
#include "pipeline/registry/registry_file.h"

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
  AssetId claimed;  ///< What its sidecar says. Nil if it has none.
  Stamp sidecar_stamp = Stamp::kNone;
  Bytes choices;  ///< Packed SidecarChoices, or empty.

  Basis inputs = Basis::kNone;    ///< Content, path, id and settings.
  Basis steps = Basis::kNone;     ///< Every step's version, when its own were last seen to be current.
  Basis requests = Basis::kNone;  ///< kNone if it never came to planning.
  std::uint32_t live_count = 0;
  bool has_record = false;
  bool has_edges = false;  ///< It reads, refers to or is named like something else, so `inputs` is not all.
  bool has_diagnostics = false;
  bool failed = false;
  bool follows_stray_sidecar = false;  ///< It moved, and its sidecar stayed behind.

  bool stale = false;
  bool in_progress = false;  ///< It has been admitted, and has not settled.
  bool row_changed = false;
  bool observed = false;          ///< Scratch, while every file is identified.
  std::uint16_t unpublished = 0;  ///< Results that the manifest on disk does not show yet.

  SidecarChoices Choices() const {
    return choices.empty() ? SidecarChoices{} : Unpack<SidecarChoices>(choices).value_or(SidecarChoices{});
  }
};

class Registry {
 public:
  /// Reads the entries. `file` must outlive the registry.
  void Load(RegistryFile& file, std::size_t expected_count);

  SourceEntry* Find(const VirtualPath& path);
  SourceEntry* Find(AssetId id);

  /// Like Find, but only a source that is there.
  SourceEntry* FindSource(const VirtualPath& path);

  SourceEntry& FindOrAdd(const VirtualPath& path);
  void Erase(SourceEntry& entry);
  void SetId(SourceEntry& entry, AssetId id);

  /// Call after changing any member of `entry` that is above `stale`.
  void MarkChanged(SourceEntry& entry);

  /// Makes a source stale, in this run and the next, whatever its inputs say.
  void Invalidate(SourceEntry& entry);

  /// An empty record if it has none. One that cannot be read also sets IsDamaged, and makes the source stale.
  SourceRecord GetRecord(SourceEntry& entry);
  void SetRecord(SourceEntry& entry, const SourceRecord& record);
  void ClearRecord(SourceEntry& entry);

  void ForEach(const auto& visit) {
    entries_.ForEach([&](const VirtualPath& /*path*/, SourceEntry& entry) { visit(entry); });
  }

  /// Entries with no id: sidecars with no source, and sources whose sidecars clash.
  const std::unordered_set<SourceEntry*>& Unidentified() const { return unidentified_; }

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

  RegistryFile* file_ = nullptr;
  StableMap<VirtualPath, SourceEntry> entries_;
  StableMap<AssetId, SourceEntry*> by_id_;
  std::unordered_set<SourceEntry*> unidentified_;
  StableMap<VirtualPath, UnwrittenRecord> unwritten_;
  std::vector<VirtualPath> changed_;
  bool damaged_ = false;
};

}  // namespace galley
