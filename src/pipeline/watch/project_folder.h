// Follows the folder that a path leads to, for a `watch` that must outlast that folder being swapped for a
// copy.
#pragma once

#include <functional>

#include "platform/file_identity.h"

namespace galley {

/// An absolute path to the project's folder `root` that keeps the links by which the user reached it, so that
/// one of them can be pointed elsewhere. `written` is from the command line, and may be relative or empty.
DiskPath PathAsGiven(const DiskPath& written, const DiskPath& root);

/// Remembers which folder a path led to, and which lock file was in it, when a writer opened the project.
class OpenedFolder {
 public:
  enum class Fate : std::uint8_t {
    kSame,
    kLockLost,  ///< It is the same folder, but `.galley/` has been deleted or replaced.
    kReplaced,  ///< The path now leads to another folder, or to none.
  };

  /// `given` is the path as the user wrote it, and `root` is the same with its links resolved. Call this
  /// before taking the writer's lock, and `NoteLock` afterwards.
  OpenedFolder(DiskPath given, DiskPath root)
      : given_(std::move(given)), root_(std::move(root)), folder_(IdentityOf(root_)) {}
  void NoteLock();

  Fate Check() const;

 private:
  DiskPath given_;
  DiskPath root_;
  std::optional<FileIdentity> folder_;
  std::optional<FileIdentity> lock_;
};

/// Waits until `given` leads to a folder that nobody is copying into or deleting from any more. A writer that
/// began sooner would give new ids to sources whose sidecars are still to come, and open a registry that is
/// half there. Returns false as soon as `should_stop` returns true.
bool AwaitSettledFolder(const DiskPath& given, const std::function<bool()>& should_stop);

}  // namespace galley
