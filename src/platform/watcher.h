// The operating system's reports of changes in folders.
#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "galley/result.h"
#include "platform/disk_path.h"

namespace galley {

struct FileEvent {
  enum class Type : std::uint8_t {
    kWriting,   ///< A program has begun to write it, and has not closed it.
    kWritten,   ///< Closed after writing, or renamed into place.
    kTouched,   ///< Its times or permissions changed.
    kAppeared,  ///< A folder, a link, or a file that already has content. Writes may follow at once.
    kGone,
    kOverflow,  ///< Events were lost. It has no path.
  };

  Type type = Type::kWritten;
  std::string path;  ///< From the root, with `/`.
  bool is_folder = false;
  std::string renamed_from;  ///< If it was renamed into place from a watched folder.
};

class FolderWatcher {
 public:
  virtual ~FolderWatcher() = default;

  /// Watches nothing yet.
  static Result<std::unique_ptr<FolderWatcher>> Open(DiskPath root);

  /// Watches one folder, and not those within it, until it is moved or removed. Any thread. A folder that has
  /// gone or cannot be read is no error; `ErrorCode::kSystem` means that the system's limit is reached.
  virtual Status Add(std::string_view folder) = 0;

  /// Sleeps until there are events, or for `timeout`. One thread at a time.
  virtual std::vector<FileEvent> Wait(std::chrono::milliseconds timeout) = 0;

  /// Makes Wait return at once, now and from now on. Any thread.
  virtual void Interrupt() = 0;
};

}  // namespace galley
