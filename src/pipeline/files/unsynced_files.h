// Files that cannot be cooked again must be on the disk before anyone is told that they were written. Waiting
// for the disk after each would take far longer than cooking, so they are written through the system's cache,
// listed here, and synced together.
#pragma once

#include <future>
#include <mutex>
#include <vector>

#include "platform/files.h"

namespace galley {

/// Every method is safe on any thread.
class UnsyncedFiles {
 public:
  void Add(DiskPath file);

  /// Waits until the disk has every file that was added. After a failure, the next call tries them again.
  Status Sync();

  /// Does the same on a thread of its own, if there is anything to sync.
  std::future<Status> StartSync();

 private:
  std::mutex mutex_;
  std::vector<DiskPath> files_;
};

/// Whether galley wrote the file, and the power was cut before it was synced. The disk then has the file's
/// name and times but not its bytes, so the file is empty or all zeros. An empty file that another program
/// left, or is still saving, does not have the modification time in the past that `WriteFile` gives.
bool WasEmptiedByPowerCut(const FileContent& file);

}  // namespace galley
