// Keeps this process from making a folder again after someone has moved or removed it.
//
// A write makes any folders that are missing on the way to its file. If a project's folder has just been
// renamed, that would put a new, nearly empty folder in its place, and the `mv copy project` that follows
// would move the copy inside it. Windows does not let a folder be renamed while files in it are open, and
// needs none of this.
#pragma once

#include "platform/disk_path.h"

namespace galley {

/// While this lives, `CreateFolders` fails with `ErrorCode::kNotFound` rather than make that folder.
class ReservedFolder {
 public:
  explicit ReservedFolder(DiskPath folder);
  ReservedFolder(const ReservedFolder&) = delete;
  ReservedFolder& operator=(const ReservedFolder&) = delete;
  ~ReservedFolder();

  /// Whether a `ReservedFolder` has exactly this path. Any thread.
  static bool Exists(const DiskPath& folder);

 private:
  DiskPath folder_;
};

}  // namespace galley
