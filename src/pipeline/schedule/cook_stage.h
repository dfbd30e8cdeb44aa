// Runs cook jobs. Sources that plan the same key share one job, so identical data is cooked once.
#pragma once

#include <mutex>
#include <span>

#include "base/stable_map.h"
#include "pipeline/schedule/active_source.h"
#include "pipeline/schedule/task_queue.h"

namespace galley {

/// A cook job, and the assets that wait for its result.
struct SharedCook {
  struct Subscriber {
    std::weak_ptr<Attempt> attempt;
    PlanPtr plan;
    std::size_t asset = 0;
  };

  CookJob job;
  std::optional<std::chrono::microseconds> ran_elsewhere_for;
  std::atomic<bool> cancelled = false;
  std::vector<Subscriber> subscribers;  ///< Guarded by the project's mutex, and empty once the job has ended.

  /// Guards the next two. The job is submitted after the project's mutex is released, and may be raised
  /// meanwhile.
  std::mutex task_mutex;
  TaskQueue::Handle task;
  Priority priority = Priority::kBackground;
};

/// An asset of a plan that has no result yet, and the job that would make it.
struct NeededCook {
  std::size_t asset = 0;
  std::shared_ptr<SharedCook> cook;
};

class CookStage {
 public:
  explicit CookStage(SchedulerParts& parts) : parts_(parts) {}

  /// Starts each job unless one with its key is running already. The source is verified when the last has
  /// ended.
  void Start(ActiveSource& active, std::span<const NeededCook> needed, ProjectLock lock);

  void Raise(SharedCook& cook, Priority priority);

  /// Cancels the job if every attempt that waited for it has been abandoned.
  void CancelIfUnwanted(const std::shared_ptr<SharedCook>& cook);

 private:
  void Run(const std::shared_ptr<SharedCook>& cook);
  void SeekElsewhere(const std::shared_ptr<SharedCook>& cook);
  void HandOut(const std::shared_ptr<SharedCook>& cook, const CookJobOutput& output);
  void ImportAgain(std::span<const VirtualPath> sources, const ActiveSource& needer);
  void Forget(const std::shared_ptr<SharedCook>& cook);

  SchedulerParts& parts_;
  StableMap<Hash, std::shared_ptr<SharedCook>> running_;
};

}  // namespace galley
