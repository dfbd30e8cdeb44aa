// Adds, replaces and removes several files of one folder as a single change.
#pragma once

#include "platform/files.h"

namespace galley {

/// A file that no folder lists yet. The system discards it if the process ends, even by `kill -9`.
class DraftFile {
 public:
  virtual ~DraftFile() = default;
  virtual Status Append(ByteSpan bytes) = 0;

  /// Reads back bytes that have been appended.
  virtual Status Read(std::uint64_t offset, std::span<std::uint8_t> into) const = 0;
};

/// Nothing in the folder changes before `Commit`. Use it from one thread at a time.
///
/// If the process is killed or the power fails during `Commit`, the folder is left in one of these states:
///
/// - An update that only adds files has added the first few of them. So add last the file that makes readers
///   use the others.
/// - Any other update has made all of its changes or none. For more than one change, this needs a system that
///   can exchange two folders: see posix/stand_in_folder.h. Elsewhere, Windows included, the changes are made
///   one straight after another, and each file is whole.
class FolderUpdate {
 public:
  /// Creates the folder if it is missing, and clears up after earlier updates of it that were killed. The
  /// update may only touch files whose names end in `suffix`.
  static Result<std::unique_ptr<FolderUpdate>> Begin(const DiskPath& folder, std::string_view suffix);
  virtual ~FolderUpdate() = default;

  /// Starts the file that will be called `name`. The draft lives as long as the update.
  virtual Result<DraftFile*> Add(std::string_view name) = 0;

  virtual void Remove(std::string_view name) = 0;

  /// Starts a file for intermediate data, on the same disk as the folder. It never gets a name.
  virtual Result<std::unique_ptr<DraftFile>> MakeScratchFile() = 0;

  /// Makes the changes, and returns once they are on the disk. Call it at most once.
  virtual Status Commit() = 0;
};

}  // namespace galley
