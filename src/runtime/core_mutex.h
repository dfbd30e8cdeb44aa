// The one lock of an asset manager.
#pragma once

#include <atomic>
#include <cassert>
#include <mutex>
#include <thread>

#include "base/brief_mutex.h"

namespace galley::runtime {

#ifdef NDEBUG
using CoreMutex = BriefMutex;
#else
/// A BriefMutex that knows which thread holds it, so that code can assert that it does.
class CoreMutex {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the standard's locks call these.
  void lock() {
    assert(!IsHeld() && "the asset manager was called from inside itself, which would deadlock");
    mutex_.lock();
    holder_.store(std::this_thread::get_id(), std::memory_order_relaxed);
  }

  void unlock() {
    assert(IsHeld());
    holder_.store({}, std::memory_order_relaxed);
    mutex_.unlock();
  }
  // NOLINTEND(readability-identifier-naming)

  /// Returns whether the calling thread holds the lock.
  bool IsHeld() const { return holder_.load(std::memory_order_relaxed) == std::this_thread::get_id(); }

 private:
  BriefMutex mutex_;
  std::atomic<std::thread::id> holder_;
};
#endif

using Lock = std::unique_lock<CoreMutex>;

}  // namespace galley::runtime
