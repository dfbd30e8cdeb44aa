#include "base/thread_pool.h"

#include <algorithm>
#include <utility>

namespace galley {

struct ThreadPool::Task {
  std::function<void()> work;
  ByteSize memory;
  std::atomic<int> level = 0;
  bool taken = false;  ///< A raised task stands in two queues, and runs from the first to reach it.
};

struct ThreadPool::Loop {
  const std::function<void(std::size_t)>& chunk;
  std::size_t count;
  const Task* owner;
  std::atomic<std::size_t> next = 0;
  unsigned helpers = 0;

  int Level() const { return owner != nullptr ? owner->level.load() : static_cast<int>(Priority::kNormal); }

  bool RunOneChunk() {
    const std::size_t index = next.fetch_add(1, std::memory_order_relaxed);
    if (index < count) chunk(index);
    return index < count;
  }
};

namespace {

thread_local const ThreadPool::Task* current_task = nullptr;

}  // namespace

ThreadPool::ThreadPool(unsigned threads, ByteSize memory_budget) : memory_budget_(memory_budget) {
  threads_.reserve(threads);
  for (unsigned i = 0; i < threads; ++i) threads_.emplace_back([this] { Serve(); });
}

ThreadPool::~ThreadPool() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  work_ready_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

ThreadPool::TaskHandle ThreadPool::Submit(Priority priority, std::function<void()> work, ByteSize memory) {
  auto task = std::make_shared<Task>();
  task->work = std::move(work);
  task->memory = std::min(memory, memory_budget_);
  task->level = static_cast<int>(priority);
  const Lock lock(mutex_);
  queues_[static_cast<std::size_t>(priority)].push_back(task);
  NoteTopLevel();
  if (idle_ > 0) work_ready_.notify_one();
  return task;
}

void ThreadPool::Raise(const TaskHandle& task, Priority priority) {
  const Lock lock(mutex_);
  if (static_cast<int>(priority) <= task->level) return;
  task->level = static_cast<int>(priority);
  if (task->taken) return;
  queues_[static_cast<std::size_t>(priority)].push_back(task);
  NoteTopLevel();
  work_ready_.notify_one();
}

void ThreadPool::ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) {
  Loop loop{chunk, count, current_task};
  const bool shared = count > 1 && !threads_.empty();
  if (shared) {
    const Lock lock(mutex_);
    loops_.push_back(&loop);
    if (idle_ > 0) work_ready_.notify_all();
  }
  while (loop.RunOneChunk()) {
    if (loop.owner != nullptr) YieldAbove(loop.Level());
  }
  if (shared) {
    Lock lock(mutex_);
    std::erase(loops_, &loop);
    helper_left_.wait(lock, [&] { return loop.helpers == 0; });
  }
}

void ThreadPool::Yield() {
  if (current_task != nullptr) YieldAbove(current_task->level);
}

void ThreadPool::Serve() {
  Lock lock(mutex_);
  while (true) {
    // At equal priority a whole task beats helping with one, since it needs no hand-over at the end.
    Loop* loop = MostUrgentLoop();
    if (const TaskHandle task = TakeTask(loop != nullptr ? loop->Level() : 0)) {
      Run(task, lock);
    } else if (loop != nullptr) {
      Help(*loop, lock);
    } else if (stopping_ && running_ == 0) {
      work_ready_.notify_all();
      return;
    } else {
      ++idle_;
      work_ready_.wait(lock);
      --idle_;
    }
  }
}

ThreadPool::TaskHandle ThreadPool::TakeTask(int lowest_level) {
  const int level = top_level_;
  if (level < lowest_level) return nullptr;
  std::deque<TaskHandle>& queue = queues_[static_cast<std::size_t>(level)];
  // Nothing overtakes a task that waits for memory, or small ones would starve it.
  if (memory_in_use_ + queue.front()->memory > memory_budget_) return nullptr;
  TaskHandle task = queue.front();
  task->taken = true;
  NoteTopLevel();
  return task;
}

void ThreadPool::Run(const TaskHandle& task, Lock& lock) {
  memory_in_use_ += task->memory;
  ++running_;
  lock.unlock();
  const Task* interrupted = std::exchange(current_task, task.get());
  std::exchange(task->work, nullptr)();
  current_task = interrupted;
  lock.lock();
  --running_;
  memory_in_use_ -= task->memory;
  if (idle_ > 0 && top_level_ >= 0) work_ready_.notify_all();
}

ThreadPool::Loop* ThreadPool::MostUrgentLoop() const {
  Loop* best = nullptr;
  for (Loop* loop : loops_) {
    if (loop->next < loop->count && (best == nullptr || loop->Level() > best->Level())) best = loop;
  }
  return best;
}

void ThreadPool::Help(Loop& loop, Lock& lock) {
  ++loop.helpers;
  lock.unlock();
  while (loop.RunOneChunk() && top_level_ <= loop.Level()) {
  }
  lock.lock();
  if (--loop.helpers == 0) helper_left_.notify_all();
}

void ThreadPool::YieldAbove(int level) {
  if (top_level_ <= level) return;
  Lock lock(mutex_);
  while (idle_ == 0) {
    const TaskHandle task = TakeTask(level + 1);
    if (!task) return;
    Run(task, lock);
  }
}

void ThreadPool::NoteTopLevel() {
  int top = -1;
  for (std::size_t level = 0; level < queues_.size(); ++level) {
    std::deque<TaskHandle>& queue = queues_[level];
    while (!queue.empty() && queue.front()->taken) queue.pop_front();
    if (!queue.empty()) top = static_cast<int>(level);
  }
  top_level_ = top;
}

}  // namespace galley
