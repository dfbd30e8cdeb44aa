#pragma once

#include <memory>

#include "galley/result.h"
#include "galley/settings.h"
#include "platform/file_lock.h"

namespace galley {

/// Makes this process the project's one writer, or fails with `ErrorCode::kBusy` and says who is.
/// While the lock is held, no write of this process brings back the project's folder if that is moved away.
Result<std::unique_ptr<FileLock>> LockProject(const DiskPath& root);

/// Waits until no other command is editing a source. The writer may be at work meanwhile.
Result<std::unique_ptr<FileLock>> TakeTurnToEdit(const DiskPath& root);

/// Says, for as long as it is held, that the writer keeps `platform` up to date.
Result<std::unique_ptr<FileLock>> MarkWatched(const DiskPath& root, Platform platform);
Result<std::optional<Platform>> WatchedPlatform(const DiskPath& root);

DiskPath LockPath(const DiskPath& root);

}  // namespace galley
