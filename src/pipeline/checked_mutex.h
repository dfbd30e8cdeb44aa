#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

namespace galley {

struct MutexUse {
  std::chrono::nanoseconds
      held{};  ///< By the wall clock, so it includes any time that a holder was not running.
  std::uint64_t times_taken = 0;
};

/// A mutex that knows which thread holds it, so that code can assert that. It can also add up how long it is
/// held.
template <typename Mutex>
class CheckedMutex {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the standard's locks call these.
  void lock() {
    mutex_.lock();
    NoteTaken();
  }
  bool try_lock() {
    if (!mutex_.try_lock()) return false;
    NoteTaken();
    return true;
  }
  void unlock() {
    if (use_ != nullptr) use_->held += Clock::now() - taken_at_;
    holder_.store(std::thread::id(), std::memory_order_relaxed);
    mutex_.unlock();
  }
  // NOLINTEND(readability-identifier-naming)

  bool IsHeldByThisThread() const {
    return holder_.load(std::memory_order_relaxed) == std::this_thread::get_id();
  }

  /// From now on, adds each use to `use`, which must outlive the mutex. Until this is called, no clock is
  /// read.
  void Measure(MutexUse& use) {
    mutex_.lock();
    use_ = &use;
    mutex_.unlock();
  }

 private:
  using Clock = std::chrono::steady_clock;

  void NoteTaken() {
    holder_.store(std::this_thread::get_id(), std::memory_order_relaxed);
    if (use_ == nullptr) return;
    taken_at_ = Clock::now();
    ++use_->times_taken;
  }

  Mutex mutex_;
  std::atomic<std::thread::id> holder_;
  MutexUse* use_ = nullptr;
  Clock::time_point taken_at_;
};

}  // namespace galley
