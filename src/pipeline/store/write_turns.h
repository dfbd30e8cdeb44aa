// Lets the processes that share a store write to its index in turns.
//
// SQLite alone would keep them apart, but not fairly: a process that finds the index busy sleeps and tries
// again, and a long cook that commits without a pause could keep it out until it gives up. Here a process
// first takes the lock `next`, and keeps that until it has the lock `writing`. The present writer cannot
// begin another turn without `next`, so a process that is waiting always goes first.
#pragma once

#include <functional>

#include "platform/file_lock.h"

namespace galley {

/// For one thread at a time.
class WriteTurns {
 public:
  /// Opens the two lock files in `folder`.
  static Result<WriteTurns> Open(const DiskPath& folder);

  /// Waits for a turn, and calls `write` during it. Fails with `ErrorCode::kSystem` if another process keeps
  /// its turn for a minute, as one does that has been suspended.
  Status Take(const std::function<Status()>& write);

 private:
  std::unique_ptr<LockFile> next_;
  std::unique_ptr<LockFile> writing_;
};

}  // namespace galley
