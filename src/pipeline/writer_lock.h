// The file locks by which the processes that work on one project keep out of each other's way. They are files
// in .galley:
//
//   lock                 shared by the writers of all platforms and by `pack`, and held alone by `gc`
//   lock-<platform>      held by the one process that may write that platform's registry and GameData
//   watching-<platform>  held by that writer while it watches
//   edit-lock            held for a moment, to edit a source or a sidecar, or to take or test the locks above
//
// Testing a lock means taking it for a moment. Were that not done in turns, it could make another process
// that is just starting believe that the lock is held.
#pragma once

#include <memory>

#include "galley/result.h"
#include "galley/settings.h"
#include "platform/file_lock.h"
#include "steps/platform_name.h"

namespace galley {

/// Makes this process the one writer of `platform`, or fails with `ErrorCode::kBusy` and says who is in the
/// way. While the lock is held, no write of this process brings back the project's folder if that is moved
/// away.
Result<std::unique_ptr<FileLock>> LockPlatform(const DiskPath& root, const PlatformName& platform);

/// Does the same, and also keeps out the writers of every other platform.
Result<std::unique_ptr<FileLock>> LockWholeProject(const DiskPath& root);

/// Keeps `gc` out, for a command that uses the store and writes no platform.
Result<std::unique_ptr<FileLock>> LockAgainstCollection(const DiskPath& root);

/// Whether a platform other than `own` has a writer at this moment.
bool IsAnotherPlatformWritten(const DiskPath& root, const PlatformName& own);

/// Waits until no other command is editing a source or a sidecar. Writers may be cooking meanwhile.
Result<std::unique_ptr<FileLock>> TakeTurnToEdit(const DiskPath& root);

/// Says, for as long as it is held, that the writer of `platform` keeps it up to date.
Result<std::unique_ptr<FileLock>> MarkWatched(const DiskPath& root, const PlatformName& platform);
Result<bool> IsWatched(const DiskPath& root, const PlatformName& platform);

/// Returns the path of the lock file that every writer holds open.
DiskPath LockPath(const DiskPath& root);

}  // namespace galley
