// Decides when each reported change is ready to be looked at.
//
// A finished write is ready at once. The waits are for what is not finished: a file that is still open, and a
// file that has gone, which may be half of a save by rename or of a move. While anything has just gone, new
// paths wait with it, so that both halves of a move are seen together and the id is kept.
#pragma once

#include <chrono>
#include <map>
#include <optional>

#include "platform/watcher.h"
#include "vfs/virtual_path.h"

namespace galley {

class PendingChanges {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// Whether the project already had the path.
  enum class Familiarity : std::uint8_t { kNew, kKnown };

  void Note(const VirtualPath& path, FileEvent::Type type, Familiarity familiarity, Time now);

  /// The paths that are ready, which are then forgotten.
  std::vector<VirtualPath> TakeReady(Time now);

  /// When TakeReady next has something. Nothing if no change is pending.
  std::optional<Time> NextReady() const;

  /// The files that are open for writing, sorted.
  std::vector<VirtualPath> BeingWritten() const;

 private:
  struct Change {
    FileEvent::Type type = FileEvent::Type::kWritten;
    Familiarity familiarity = Familiarity::kNew;
    Time ready;
  };

  Time ReadyTime(const Change& change) const;

  std::map<VirtualPath, Change> changes_;
  Time first_gone_;
  Time gone_ready_;  ///< Shared by all that has gone.
  std::size_t gone_count_ = 0;
};

}  // namespace galley
