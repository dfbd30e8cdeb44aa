#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <optional>

#include "base/stable_map.h"
#include "galley/priority.h"
#include "vfs/virtual_path.h"

namespace galley {

struct QueuedSource {
  VirtualPath path;
  Priority priority = Priority::kNormal;
};

/// Sources waiting to be admitted: by priority, then first in, first out. Safe on any thread.
class ImportQueue {
 public:
  /// A path is queued once. Pushing it again can only raise its priority. True if it was not queued.
  bool Push(QueuedSource source);

  /// Like Push, but only for a path that is still queued. False if it is not.
  bool Raise(const VirtualPath& path, Priority priority);

  /// The next source, if its priority is at least `lowest`. Does not allocate or free when there is none.
  std::optional<QueuedSource> Pop(Priority lowest = Priority::kBackground);

  /// False if it was not queued.
  bool Remove(const VirtualPath& path);

  /// Lock-free.
  std::size_t Size(Priority lowest = Priority::kBackground) const;

 private:
  struct Place {
    Priority priority = Priority::kNormal;
    std::uint64_t ticket = 0;
  };
  struct LineEntry {
    VirtualPath path;
    std::uint64_t ticket = 0;  ///< If this is no longer its path's ticket, the path was raised or removed.
  };

  void Line(const VirtualPath& path, Place& place, Priority priority);
  void RaiseLocked(const VirtualPath& path, Place& place, Priority priority);

  std::mutex mutex_;
  StableMap<VirtualPath, Place> places_;
  std::array<std::deque<LineEntry>, 3> lines_;
  std::array<std::atomic<std::size_t>, 3> sizes_{};
  std::uint64_t last_ticket_ = 0;
};

}  // namespace galley
