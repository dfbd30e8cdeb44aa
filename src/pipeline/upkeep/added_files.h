// The files that `galley import` puts in a project.
#pragma once

#include <deque>

#include "pipeline/files/unsynced_files.h"
#include "vfs/mount.h"

namespace galley {

/// Unless `Keep` is called, the files are removed again, with their sidecars and any folders made for them.
class AddedFiles {
 public:
  explicit AddedFiles(const DiskPath& root) : root_(root), files_(MountFolder(root)) {}
  AddedFiles(const AddedFiles&) = delete;
  AddedFiles& operator=(const AddedFiles&) = delete;
  ~AddedFiles() { Undo(); }

  /// Writes a new file. It is an error if one with other bytes is there already.
  Status Add(const VirtualPath& path, ByteSpan bytes);

  /// Waits until the disk has all the files.
  Status Sync() { return unsynced_.Sync(); }

  void Keep() { made_.clear(); }
  void Undo();

 private:
  DiskPath root_;
  std::unique_ptr<Mount> files_;
  UnsyncedFiles unsynced_;
  std::deque<VirtualPath> made_;  ///< The newest is first, so that a folder is empty when its turn comes.
};

}  // namespace galley
