// Locks on files, which processes use to keep out of each other's way. A process that dies loses its locks.
#pragma once

#include <memory>
#include <string_view>

#include "galley/result.h"
#include "platform/disk_path.h"

namespace galley {

enum class LockMode : std::uint8_t {
  kExclusive,
  kShared,  ///< Any number of holders may have it this way, but none exclusively meanwhile.
};

/// An open file that can be locked and unlocked any number of times. It stays the same file if its folder is
/// moved. Two objects exclude each other even within one process. For one thread at a time.
class LockFile {
 public:
  /// Creates the file if it is not there.
  static Result<std::unique_ptr<LockFile>> Open(const DiskPath& path);

  /// Unlocks the file.
  virtual ~LockFile() = default;

  /// Never waits. Returns false if another holder has the lock.
  virtual Result<bool> TryLock(LockMode mode) = 0;
  virtual void Unlock() = 0;

  /// Replaces the file's content. The note is a courtesy: on a full disk the lock still holds without it.
  virtual void WriteNote(std::string_view note) = 0;
};

/// A lock on a file, held until the object goes.
class FileLock {
 public:
  virtual ~FileLock() = default;

  /// Never waits. If another holds the lock, fails with `ErrorCode::kBusy`, and the message is the `holder`
  /// that the last exclusive holder gave.
  static Result<std::unique_ptr<FileLock>> Take(const DiskPath& path, std::string_view holder,
                                                LockMode mode = LockMode::kExclusive);
};

}  // namespace galley
