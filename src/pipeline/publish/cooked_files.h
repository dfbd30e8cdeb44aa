// The cooked files in GameData/<platform>/, each named by the hash of its bytes.
//
// A file is written in place, since no manifest names it until it is whole. One that a crash cut short, or
// that someone edited, has a stamp other than the one on record, and is hashed before it is believed.
#pragma once

#include <array>
#include <mutex>
#include <shared_mutex>

#include <vector>

#include "base/brief_mutex.h"
#include "base/stable_map.h"
#include "base/thread_pool.h"
#include "pipeline/files/stamp.h"
#include "pipeline/publish/manifest_file.h"
#include "pipeline/registry/registry_file.h"

namespace galley {

enum class Grace : std::uint8_t {
  kNone,
  kUntilNextSweep,  ///< A running game may be about to read a file that the manifest has just dropped.
};

/// Every method is safe on any thread.
class CookedFiles {
 public:
  explicit CookedFiles(Mount& game_data) : mount_(game_data) {}

  /// Compares the folder with what is on record. A writer also removes damaged and unfinished files.
  void Survey(ThreadPool& pool, Access access);

  /// The assets of `manifest` whose files the last survey did not find intact. If there are none, later calls
  /// return at once, until the manifest changes or a file goes.
  std::vector<OwnedAsset> Missing(const ManifestFile& manifest);

  /// Whether the file is there now, and intact.
  bool Has(const Hash& output);
  Status Put(const Hash& output, ByteSpan bytes);

  /// Removes the files that `manifest` does not name. Leaves any file that is not named by a hash.
  Status Sweep(const ManifestFile& manifest, Grace grace);

  /// Reads the stamps that the last run saved. Returns false if any row is damaged.
  bool Load(RegistryFile& file, std::size_t expected_count);
  std::vector<Row> TakeChangedRows(RowSelection selection);

 private:
  struct File {
    Stamp stamp = Stamp::kNone;
    bool marked = false;  ///< Scratch, within a survey or a sweep.
    bool doomed = false;  ///< Unused at the last sweep, and not since.
  };

  using NewRecords = std::vector<std::pair<Hash, Stamp>>;

  /// Marks each of a few files that is as recorded. Adds to `found` those that are intact but need a new
  /// record.
  void SurveyFiles(const FolderListing& listing, std::size_t first, std::size_t count, Access access,
                   NewRecords& found);
  bool IsIntact(const Hash& output);

  /// Takes a file out of the table, whose mutex the caller holds.
  void Forget(const Hash& output);

  Mount& mount_;
  mutable std::shared_mutex folder_mutex_;  ///< Shared to use one file, exclusive to go through them all.
  std::array<std::mutex, 64> file_mutexes_;
  mutable BriefMutex table_mutex_;
  StableMap<Hash, File> files_;
  std::vector<Hash> changed_rows_;
  /// A revision of the manifest for which there is nothing to sweep.
  std::optional<std::uint64_t> all_used_at_;

  /// A revision of the manifest for which no file is missing.
  std::optional<std::uint64_t> none_missing_at_;
};

}  // namespace galley
