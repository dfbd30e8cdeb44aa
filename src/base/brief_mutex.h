#pragma once

#include <chrono>
#include <mutex>

namespace galley {

/// A mutex for a lock that every job takes, each time for some microseconds. Sleeping on one and being woken
/// costs more than a small job does, so a thread tries for a moment before it sleeps.
class BriefMutex {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the standard's locks call these.
  bool try_lock() { return mutex_.try_lock(); }
  void unlock() { mutex_.unlock(); }

  void lock() {
    if (mutex_.try_lock()) return;
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
    while (std::chrono::steady_clock::now() < give_up) {
      if (mutex_.try_lock()) return;
    }
    mutex_.lock();
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  std::mutex mutex_;
};

}  // namespace galley
