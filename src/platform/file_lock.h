#pragma once

#include <memory>
#include <string_view>

#include "galley/result.h"
#include "platform/disk_path.h"

namespace galley {

/// An exclusive lock on a file, held until the object goes or the process dies.
class FileLock {
 public:
  virtual ~FileLock() = default;

  /// Never waits. If another holds the lock, fails with `ErrorCode::kBusy`, and the message is the `holder`
  /// that it gave.
  static Result<std::unique_ptr<FileLock>> Take(const DiskPath& path, std::string_view holder);
};

}  // namespace galley
