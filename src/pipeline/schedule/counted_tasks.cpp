#include "pipeline/schedule/counted_tasks.h"

#include <chrono>

namespace galley {

TaskQueue::Handle CountedTasks::Submit(Priority priority, std::function<void()> task, ByteSize memory) {
  ++in_pool_;
  ++unfinished_;
  auto counted = [this, task = std::move(task)] {
    task();
    if (--in_pool_ == kRefillBelow - 1) mailbox_.Wake();
    if (--unfinished_ == 0) unfinished_.notify_all();
  };
  return queue_.Submit(priority, std::move(counted), memory);
}

Resume CountedTasks::ResumeLater(Priority priority, ByteSize memory, Resume task) {
  ++unfinished_;
  return [this, priority, memory, task = std::move(task)](std::optional<std::chrono::microseconds> ran_for) {
    Submit(
        priority, [task, ran_for] { task(ran_for); }, memory);
    if (--unfinished_ == 0) unfinished_.notify_all();
  };
}

void CountedTasks::WaitForAll() {
  for (std::size_t left = unfinished_; left > 0; left = unfinished_) unfinished_.wait(left);
}

}  // namespace galley
