// Ways to open a coordinator that are not public.
#pragma once

#include "galley/import_coordinator.h"
#include "platform/watcher.h"

namespace galley {

class RemoteJobs;
class Store;
class Trace;
struct Project;

struct CoordinatorInternals {
  /// If set, .galley and GameData go there, and nothing at all is written in the project.
  DiskPath scratch;

  std::shared_ptr<RemoteJobs> remote;
  Trace* trace = nullptr;

  Result<std::unique_ptr<FolderWatcher>> (*open_watcher)(DiskPath root) = &FolderWatcher::Open;
};

Result<std::unique_ptr<ImportCoordinator>> OpenCoordinatorWith(const CoordinatorOptions& options,
                                                               const CoordinatorInternals& internals);

/// Makes closing publish nothing more. It is for a writer that has lost its lock, since the folder may be
/// another writer's by now.
void ForgoLastPublication(ImportCoordinator& coordinator);

/// What a coordinator works on, for a front that shows more than `AssetRegistry` tells.
struct Workings {
  Project& project;
  Store& store;
};

/// They last as long as the coordinator. Read them only once it has scanned.
Workings WorkingsOf(ImportCoordinator& coordinator);

}  // namespace galley
