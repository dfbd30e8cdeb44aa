#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/win32/handle.h"

namespace galley::win32 {

struct ChangeRecord {
  DWORD action = 0;  ///< A FILE_ACTION_ value, or zero where records were lost.
  std::string path;  ///< From the root, with `/`.
};

/// ReadDirectoryChangesW on a whole tree. It holds only the root open, since a handle on any folder within
/// would stop people from renaming those above it.
class ChangeReader {
 public:
  /// Records are kept from now on, if IsReading. Otherwise the reason is in GetLastError.
  explicit ChangeReader(const DiskPath& root);
  ChangeReader(const ChangeReader&) = delete;
  ChangeReader& operator=(const ChangeReader&) = delete;
  ~ChangeReader();

  bool IsReading() const { return is_reading_; }

  /// Waits for records. Nothing after Stop, or once the root can no longer be watched.
  std::optional<std::vector<ChangeRecord>> Next();

  /// Any thread.
  void Stop() const { SetEvent(stop_.Get()); }

 private:
  bool Request();

  Handle done_ = MakeEvent();
  Handle stop_ = MakeEvent();
  Handle root_;
  std::vector<DWORD> buffer_;
  OVERLAPPED request_{};
  bool is_reading_ = false;
};

}  // namespace galley::win32
