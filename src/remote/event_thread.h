#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

namespace galley::remote {

/// Runs events one at a time, in order of when they are due. State that only events touch needs no lock.
class EventThread {
 public:
  using Clock = std::chrono::steady_clock;

  /// It may outlive the thread, and what is posted then is dropped. Any thread.
  class Inbox {
   public:
    void Post(std::function<void()> event, Clock::duration delay = {});

   private:
    friend class EventThread;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::multimap<Clock::time_point, std::function<void()>> events_;
    bool is_closed_ = false;
  };

  EventThread() : thread_([this] { Run(); }) {}

  /// Drops the events that have not begun.
  ~EventThread();

  void Post(std::function<void()> event, Clock::duration delay = {}) {
    inbox_->Post(std::move(event), delay);
  }
  const std::shared_ptr<Inbox>& GetInbox() const { return inbox_; }

 private:
  void Run();

  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  std::thread thread_;
};

}  // namespace galley::remote
