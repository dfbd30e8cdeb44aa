// Where the scheduler sends its tasks. A test puts in a queue of its own, and runs the tasks by hand.
#pragma once

#include <functional>
#include <memory>

#include "base/thread_pool.h"

namespace galley {

/// Every method is safe on any thread, and none runs a task before it returns.
class TaskQueue {
 public:
  /// Stands for a task. Only the queue that gave it out knows what it points to.
  using Handle = std::shared_ptr<void>;

  virtual ~TaskQueue() = default;
  virtual Handle Submit(Priority priority, std::function<void()> task, ByteSize memory) = 0;

  /// Never lowers a task's priority.
  virtual void Raise(const Handle& task, Priority priority) = 0;
};

class PoolTaskQueue final : public TaskQueue {
 public:
  explicit PoolTaskQueue(ThreadPool& pool) : pool_(pool) {}

  Handle Submit(Priority priority, std::function<void()> task, ByteSize memory) override {
    return pool_.Submit(priority, std::move(task), memory);
  }
  void Raise(const Handle& task, Priority priority) override {
    pool_.Raise(std::static_pointer_cast<ThreadPool::Task>(task), priority);
  }

 private:
  ThreadPool& pool_;
};

}  // namespace galley
