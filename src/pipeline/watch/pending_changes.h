// Decides when each reported change is ready to be looked at.
//
// A finished write to a known file is ready at once. The waits are for what is not finished: a file that is
// still open, and the parts of a move, a copy or a checkout. Those are all looked at together once they stop
// coming, so that a move keeps its id, and a new source is not given a sidecar just before its own arrives.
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

  /// Makes a pending path wait with the group, whatever else happens to it.
  void NoteMove(const VirtualPath& path, Time now);
  bool IsMoving(const VirtualPath& path) const;

  bool Has(const VirtualPath& path) const { return changes_.contains(path); }

  /// Whether files are going, moving or arriving, and are waiting to be looked at together.
  bool HasGroup() const { return group_size_ > 0; }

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
    bool is_moving = false;

    bool IsInGroup() const {
      return is_moving || familiarity == Familiarity::kNew || type == FileEvent::Type::kGone;
    }
  };

  void Regroup(const Change& before, const Change& after, Time now);
  Time ReadyTime(const VirtualPath& path, const Change& change) const;

  std::map<VirtualPath, Change> changes_;
  std::size_t group_size_ = 0;
  Time group_start_;
  Time group_ready_;
};

}  // namespace galley
