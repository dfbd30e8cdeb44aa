// The one pool that every job, and every chunk of a large job, runs on.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "galley/bytes.h"
#include "galley/priority.h"

namespace galley {

/// Every method is safe on any thread. Tasks and chunks must not throw.
class ThreadPool {
 public:
  struct Task;
  using TaskHandle = std::shared_ptr<Task>;

  /// With no threads, nothing may be submitted and ParallelFor runs on its caller alone.
  explicit ThreadPool(unsigned threads, ByteSize memory_budget = {UINT64_MAX / 2});

  /// Finishes the tasks that are queued or running.
  ~ThreadPool();

  /// Queues `work`. It starts once its `memory` fits the budget, or no other task holds any.
  TaskHandle Submit(Priority priority, std::function<void()> work, ByteSize memory = {});

  /// Raises the priority of a queued or running task. Never lowers it.
  void Raise(const TaskHandle& task, Priority priority);

  /// Calls `chunk` for each index below `count` and returns when all are done. The caller runs chunks itself
  /// and idle threads join in, so it never waits for queued work. More urgent tasks run between chunks.
  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk);

  /// For a task that waits on something outside the pool: runs any queued tasks that are more urgent.
  void Yield();

  unsigned ThreadCount() const { return static_cast<unsigned>(threads_.size()); }

 private:
  struct Loop;
  using Lock = std::unique_lock<std::mutex>;

  void Serve();
  TaskHandle TakeTask(int lowest_level);
  void Run(const TaskHandle& task, Lock& lock);
  Loop* MostUrgentLoop() const;
  void Help(Loop& loop, Lock& lock);
  void YieldAbove(int level);
  void NoteTopLevel();

  std::mutex mutex_;
  std::condition_variable work_ready_;
  std::condition_variable helper_left_;
  std::array<std::deque<TaskHandle>, 3> queues_;
  std::vector<Loop*> loops_;
  std::atomic<int> top_level_ =
      -1;  ///< Of the most urgent queued task, so that chunks can look without the lock.
  ByteSize memory_budget_;
  ByteSize memory_in_use_;
  unsigned idle_ = 0;
  unsigned running_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace galley
