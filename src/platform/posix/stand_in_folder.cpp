#include "platform/posix/stand_in_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/try.h"
#include "platform/posix/descriptor.h"

namespace galley::posix {
namespace {

constexpr std::size_t kMostMirroredEntries = 10'000;

/// Calls `dispose(file, info, counterpart)` for each file below `tree`, where `counterpart` is the same place
/// below `other`. Then removes the folders that are left empty.
void Dismantle(const DiskPath& tree, const DiskPath& other, const auto& dispose) {
  chmod(tree.Text().c_str(), S_IRWXU);
  const auto listing = ListFolder(tree);
  for (std::size_t i = 0; listing && i < (*listing)->Count(); ++i) {
    const std::string_view name = (*listing)->Name(i);
    const Result<FileInfo> info = (*listing)->Stat(i);
    if (!info) continue;
    info->type == FileType::kFolder ? Dismantle(tree / name, other / name, dispose)
                                    : dispose(tree / name, *info, other / name);
  }
  rmdir(tree.Text().c_str());
}

}  // namespace

std::optional<StandInFolder> StandInFolder::Place(const DiskPath& folder, const DiskPath& aside) {
  StandInFolder stand_in(folder, aside);
  if (stand_in.Mirror(folder, aside) && stand_in.Exchange()) return stand_in;
  stand_in.RemoveMirror();
  return std::nullopt;
}

bool StandInFolder::Mirror(const DiskPath& from, const DiskPath& to) {
  struct stat status {};
  // The sticky bit marks a folder such as /tmp, which other users rely on.
  if (stat(from.Text().c_str(), &status) != 0 || (status.st_mode & S_ISVTX) != 0) return false;
  const auto listing = ListFolder(from);
  if (!listing) return false;
  entry_count_ += (*listing)->Count();
  if (entry_count_ > kMostMirroredEntries || mkdir(to.Text().c_str(), S_IRWXU) != 0) return false;

  for (std::size_t i = 0; i < (*listing)->Count(); ++i) {
    const DiskPath entry = from / (*listing)->Name(i);
    const DiskPath copy = to / (*listing)->Name(i);
    const Result<FileInfo> info = (*listing)->Stat(i);
    if (!info) return false;
    if (info->type == FileType::kFolder) {
      if (!Mirror(entry, copy)) return false;
      continue;
    }
    if (linkat(AT_FDCWD, entry.Text().c_str(), AT_FDCWD, copy.Text().c_str(), 0) != 0) return false;
    // The entry may have been replaced since it was examined, so the link is examined itself.
    const Result<FileInfo> linked = StatFile(copy, Links::kDoNotFollow);
    linked_inodes_.insert(linked ? linked->inode : info->inode);
  }
  // Only root may give a folder away. Anyone else keeps the stand-in, with the original's permissions.
  [[maybe_unused]] const int given = chown(to.Text().c_str(), status.st_uid, status.st_gid);
  return chmod(to.Text().c_str(), status.st_mode & 07777U) == 0 && SyncFolder(to);
}

bool StandInFolder::Exchange() const {
  return renameat2(AT_FDCWD, aside_.Text().c_str(), AT_FDCWD, folder_.Text().c_str(), RENAME_EXCHANGE) == 0;
}

Status StandInFolder::Withdraw() const {
  if (!Exchange()) return LastError("put back", folder_);
  // The stand-in must stay whole until no power cut can bring it back.
  GALLEY_TRY(SyncFolder(folder_.Parent()));
  RemoveMirror();
  return {};
}

void StandInFolder::RemoveMirror() const {
  Dismantle(aside_, folder_, [&](const DiskPath& file, const FileInfo& info, const DiskPath& counterpart) {
    if (linked_inodes_.contains(info.inode)) {
      unlink(file.Text().c_str());
    } else if (CreateFolders(counterpart.Parent())) {
      (void)std::rename(file.Text().c_str(), counterpart.Text().c_str());
    }
  });
}

void StandInFolder::RemoveLeftover(const DiskPath& folder, const DiskPath& aside, std::string_view suffix) {
  Dismantle(aside, folder, [&](const DiskPath& file, const FileInfo& info, const DiskPath& counterpart) {
    const Result<FileInfo> kept = StatFile(counterpart, Links::kDoNotFollow);
    const bool was_being_changed = file.Parent() == aside && file.Name().ends_with(suffix);
    if (was_being_changed || (kept && kept->inode == info.inode)) unlink(file.Text().c_str());
  });
}

}  // namespace galley::posix
