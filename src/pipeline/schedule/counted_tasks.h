// Submits the scheduler's tasks and counts them, so that it can keep the pool fed and wait for the last one.
#pragma once

#include "pipeline/jobs/remote_jobs.h"
#include "pipeline/schedule/mailbox.h"
#include "pipeline/schedule/task_queue.h"

namespace galley {

/// Every method is safe on any thread, and needs no lock.
class CountedTasks {
 public:
  CountedTasks(TaskQueue& queue, Mailbox& mailbox) : queue_(queue), mailbox_(mailbox) {}

  TaskQueue::Handle Submit(Priority priority, std::function<void()> task, ByteSize memory = {});
  void Raise(const TaskQueue::Handle& task, Priority priority) { queue_.Raise(task, priority); }

  /// A job that waits for other machines leaves the pool. Calling the result submits `task` to go on with it.
  /// Until then the job counts as unfinished.
  Resume ResumeLater(Priority priority, ByteSize memory, Resume task);

  /// The pool has enough tasks to stay busy between ticks. The rest of a huge batch is cheaper to keep
  /// queued.
  bool IsFull() const { return in_pool_ >= kMostTasks; }

  /// The pool is running low, and whoever ticks has been woken to admit more.
  bool WantsMore() const { return in_pool_ < kRefillBelow; }

  void WaitForAll();

 private:
  static constexpr std::size_t kMostTasks = 1024;
  static constexpr std::size_t kRefillBelow = 256;

  TaskQueue& queue_;
  Mailbox& mailbox_;
  std::atomic<std::size_t> in_pool_ = 0;     ///< Tasks that are queued or running.
  std::atomic<std::size_t> unfinished_ = 0;  ///< Those, and the jobs that wait for other machines.
};

}  // namespace galley
