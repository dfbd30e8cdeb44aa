// Ways to open a coordinator that are not public.
#pragma once

#include "galley/import_coordinator.h"
#include "platform/watcher.h"

namespace galley {

class ProjectView;
class RemoteJobs;
class Trace;
struct MutexUse;

struct CoordinatorInternals {
  /// If set, .galley and GameData go there, and nothing at all is written in the project.
  DiskPath scratch;

  std::shared_ptr<RemoteJobs> remote;
  Trace* trace = nullptr;

  Result<std::unique_ptr<FolderWatcher>> (*open_watcher)(DiskPath root) = &FolderWatcher::Open;
};

/// A coordinator with what galley's own fronts need beyond the public interface.
class ProjectCoordinator : public ImportCoordinator {
 public:
  /// The view lasts as long as the coordinator. Use it only once the coordinator has scanned.
  virtual const ProjectView& View() const = 0;

  /// Adds each later use of the project's main mutex to `use`, which must outlive the coordinator.
  virtual void MeasureMainLock(MutexUse& use) = 0;

  /// Makes closing publish nothing more. It is for a writer that has lost its lock, since the folder may be
  /// another writer's by now.
  virtual void ForgoLastPublication() = 0;
};

Result<std::unique_ptr<ProjectCoordinator>> OpenCoordinatorWith(const CoordinatorOptions& options,
                                                                const CoordinatorInternals& internals);

}  // namespace galley
