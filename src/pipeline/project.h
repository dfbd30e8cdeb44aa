// One project, for one platform: its files, what was made from them, and how they depend on each other.
//
// Locks are taken in this order: scan_mutex, manifest_mutex, mutex, then any within a member. A function that
// needs the main one, `mutex`, says so by calling `AssertLocked`.
#pragma once

// The command line, the dashboard and their reports are compiled with GALLEY_FRONT, so this also catches an
// include by way of another header.
#ifdef GALLEY_FRONT
#error \
    "A front must not see Project. Ask pipeline/query/project_view.h, or add a function to pipeline/upkeep."
#endif

#include <cassert>
#include <map>
#include <memory>
#include <mutex>

#include <set>
#include "base/brief_mutex.h"
#include "pipeline/checked_mutex.h"
#include "pipeline/commands/script_inputs.h"
#include "pipeline/config/project_config.h"
#include "pipeline/config/step_table.h"
#include "pipeline/files/file_table.h"
#include "pipeline/files/unsynced_files.h"
#include "pipeline/graph/dependency_graph.h"
#include "pipeline/graph/source_sets.h"
#include "pipeline/graph/sub_asset_index.h"
#include "pipeline/project_folders.h"
#include "pipeline/publish/cooked_files.h"
#include "pipeline/publish/manifest_file.h"
#include "pipeline/registry/registry.h"

namespace galley {

class Inspection;

enum class Sidecars : std::uint8_t {
  kWritten,
  kFrozen,  ///< A source whose sidecar would have to be written fails.
  kLeftAlone,
};

struct ProjectSetup {
  DiskPath root;
  DiskPath work_root;  ///< Where .galley and GameData are: the root, but for a trial cook.
  PlatformName platform;
  Quality quality = Quality::kNormal;
  Access access = Access::kReadOnly;
  Sidecars sidecars = Sidecars::kLeftAlone;
};

/// The folders that a project reads and writes. A test can give it folders in memory.
struct ProjectMounts {
  static ProjectMounts OnDisk(const ProjectSetup& setup);

  std::shared_ptr<Mount> sources;
  std::shared_ptr<Mount> sidecar_files;
  std::shared_ptr<Mount> game_data;
};

using MainMutex = CheckedMutex<BriefMutex>;
using ProjectLock = std::unique_lock<MainMutex>;

struct Project : ProjectSetup {
  explicit Project(const ProjectSetup& setup) : Project(setup, ProjectMounts::OnDisk(setup)) {}
  Project(ProjectSetup setup, ProjectMounts mounts);

  /// Until it is loaded, a project belongs to the thread that loads it, which needs no lock.
  void AssertLocked() const { assert(!is_loaded || mutex.IsHeldByThisThread()); }
  void AssertUnlocked() const { assert(!mutex.IsHeldByThisThread()); }

  /// Releases `lock`, and only then reads the entry's record from the registry's file. The entry may be gone
  /// afterwards.
  SourceRecord UnlockAndReadRecord(const SourceEntry& entry, ProjectLock& lock);

  /// Returns the project that an inspection looks at, for the functions in upkeep/.
  static Project& Of(const Inspection& inspection);

  /// If the settings are new, a scan of the whole project must follow.
  void SetConfig(std::shared_ptr<const ProjectConfig> loaded);

  /// The project's folder. Every change that is made through it waits for the disk.
  const std::shared_ptr<Mount> sources;

  /// The same folder, for the sidecars that a cook writes. A write cannot bring back a folder that has just
  /// gone, and does not wait for the disk, so the file must be added to `unsynced_sidecars`.
  const std::shared_ptr<Mount> sidecar_files;
  UnsyncedFiles unsynced_sidecars;

  const std::shared_ptr<Mount> game_data;

  StepTable steps;  ///< Needs no lock.
  ScriptInputs script_inputs;
  FileTable files;
  CookedFiles cooked_files;
  std::unique_ptr<RegistryFile> registry_file;

  std::atomic<bool> is_loaded = false;  ///< Until this is set, queries must not look at what follows.

  CheckedMutex<std::mutex>
      scan_mutex;  ///< Held from a walk until its findings are taken in, so that they cannot cross.

  FolderHook before_listing;  ///< Guarded by scan_mutex.

  CheckedMutex<std::mutex> manifest_mutex;
  ManifestFile manifest;

  MainMutex mutex;  ///< Guards all that follows.
  std::shared_ptr<const ProjectConfig> config;
  Registry registry;
  DependencyGraph graph;
  SubAssetIndex sub_assets;
  SourceSets sets{registry, steps};
  std::set<VirtualPath>
      stray_followers;  ///< Every source with `follows_stray_sidecar`, and some that had it.
  /// Each file that its importer may skip, with any note on why it does.
  std::map<VirtualPath, std::optional<Diagnostic>> working_files;
  ManifestChanges manifest_changes;
  bool manifest_needs_sync = false;  ///< It does not show what the registry says was published.
  std::uint32_t publications_begun = 0;
  std::uint32_t publications_ended = 0;
};

/// The cooked file of that hash, checked against it. Safe on any thread.
Result<Bytes> ReadCooked(const Project& project, const Hash& output);

}  // namespace galley
