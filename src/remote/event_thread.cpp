#include "remote/event_thread.h"

#include <utility>

namespace galley::remote {

void EventThread::Inbox::Post(std::function<void()> event, Clock::duration delay) {
  const std::lock_guard lock(mutex_);
  if (is_closed_) return;
  const auto place = events_.emplace(Clock::now() + delay, std::move(event));
  if (place == events_.begin()) changed_.notify_one();
}

EventThread::~EventThread() {
  std::unique_lock lock(inbox_->mutex_);
  inbox_->is_closed_ = true;
  const auto dropped = std::exchange(inbox_->events_, {});
  inbox_->changed_.notify_one();
  lock.unlock();
  thread_.join();
}

void EventThread::Run() {
  Inbox& inbox = *inbox_;
  for (std::unique_lock lock(inbox.mutex_); !inbox.is_closed_;) {
    if (inbox.events_.empty()) {
      inbox.changed_.wait(lock);
    } else if (const Clock::time_point due = inbox.events_.begin()->first; due > Clock::now()) {
      inbox.changed_.wait_until(lock, due);
    } else {
      std::function<void()> event = std::move(inbox.events_.extract(inbox.events_.begin()).mapped());
      lock.unlock();
      std::exchange(event, nullptr)();
      lock.lock();
    }
  }
}

}  // namespace galley::remote
