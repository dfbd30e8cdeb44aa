#include "pipeline/files/unsynced_files.h"

#include <algorithm>
#include <utility>

namespace galley {

void UnsyncedFiles::Add(DiskPath file) {
  const std::lock_guard lock(mutex_);
  files_.push_back(std::move(file));
}

Status UnsyncedFiles::Sync() {
  std::unique_lock lock(mutex_);
  const std::vector<DiskPath> files = std::exchange(files_, {});
  lock.unlock();
  Status synced = SyncFiles(files);
  lock.lock();
  if (!synced) files_.insert(files_.end(), files.begin(), files.end());
  return synced;
}

std::future<Status> UnsyncedFiles::StartSync() {
  const std::lock_guard lock(mutex_);
  if (files_.empty()) return std::async(std::launch::deferred, [] { return Status(); });
  return std::async(std::launch::async | std::launch::deferred, [this] { return Sync(); });
}

bool WasEmptiedByPowerCut(const FileContent& file) {
  // The time is set in whole seconds, a moment before the file gets its name.
  const FileInfo& info = file.info;
  return info.modified <= info.changed - kBackdating + std::chrono::seconds(1) &&
         info.modified >= info.changed - 2 * kBackdating &&
         std::ranges::all_of(file.bytes, [](std::uint8_t byte) { return byte == 0; });
}

}  // namespace galley
