// Makes several changes to a folder appear in one step.
//
// The only system call that changes many names at once is the exchange of two folders. So a stand-in is made
// beside the folder, with a hard link to each of its files, and the two are exchanged. Readers notice
// nothing. The original is then changed out of their sight, and exchanged back. Whenever the process dies,
// the folder's name leads to either all of the old files or all of the new ones. Because the original comes
// back, it keeps its attributes, and a shell or a container that has it open is not left with a deleted
// folder.
#pragma once

#include <optional>
#include <set>

#include "platform/files.h"

namespace galley::posix {

class StandInFolder {
 public:
  /// Puts a stand-in at `folder`, and moves the original to `aside`, a free name in the same parent. Returns
  /// nothing, with `folder` as it was, if the file system or the parent's permissions do not allow that, if
  /// `folder` is a mount point or is shared between users, or if it holds more than 10,000 entries.
  static std::optional<StandInFolder> Place(const DiskPath& folder, const DiskPath& aside);

  /// Exchanges the original back and removes the stand-in. Files that other programs have meanwhile written
  /// into the stand-in move to the original.
  Status Withdraw() const;

  /// Removes the folder that an interrupted exchange left at `aside`. It only deletes files that `folder`
  /// also has, and those whose names end in `suffix`, which are the ones that were being changed.
  static void RemoveLeftover(const DiskPath& folder, const DiskPath& aside, std::string_view suffix);

 private:
  StandInFolder(DiskPath folder, DiskPath aside) : folder_(std::move(folder)), aside_(std::move(aside)) {}

  bool Mirror(const DiskPath& from, const DiskPath& to);
  bool Exchange() const;
  void RemoveMirror() const;

  DiskPath folder_;
  DiskPath aside_;
  std::set<std::uint64_t> linked_inodes_;
  std::size_t entry_count_ = 0;
};

}  // namespace galley::posix
