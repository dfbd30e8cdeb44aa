#include "base/try.h"
#include "platform/file_snapshot.h"
#include "vfs/mount.h"

namespace galley {
namespace {

class FolderMount final : public Mount {
 public:
  FolderMount(DiskPath root, Durability durability, NewFolders new_folders)
      : root_(std::move(root)), durability_(durability), new_folders_(new_folders) {}

  Result<FileInfo> Stat(const VirtualPath& path, Links links) const override {
    return StatFile(OnDisk(path), links);
  }
  Result<FileContent> Read(const VirtualPath& path) const override { return ReadFile(OnDisk(path)); }
  /// Gives a private copy, because a real mapping would end the process if another program truncated the
  /// file.
  Result<std::unique_ptr<Mapping>> Map(const VirtualPath& path) const override {
    return SnapshotFile(OnDisk(path));
  }
  Result<std::unique_ptr<FolderListing>> List(const VirtualPath& folder) const override {
    return ListFolder(OnDisk(folder));
  }

  Status ReadPart(const VirtualPath& path, std::uint64_t offset,
                  std::span<std::uint8_t> into) const override {
    GALLEY_ASSIGN(const auto file, ReadableFile::Open(OnDisk(path)));
    return file->Read(offset, into);
  }

  Result<VirtualPath> FollowLink(const VirtualPath& link) const override {
    GALLEY_ASSIGN(const DiskPath root, RealPath(root_));
    GALLEY_ASSIGN(const DiskPath target, RealPath(OnDisk(link)));
    if (target == root) return VirtualPath();
    const std::string prefix = root.Text().ends_with('/') ? root.Text() : root.Text() + '/';
    if (!target.Text().starts_with(prefix)) return Invalid(link.Text() + " leads outside " + root.Text());
    return VirtualPath::Trusted(target.Text().substr(prefix.size()));
  }

  Result<FileInfo> Write(const VirtualPath& path, ByteSpan bytes, WriteMode mode) override {
    const DiskPath file = OnDisk(path);
    Result<FileInfo> written = WriteFile(file, bytes, mode, durability_);
    if (written || written.GetError().code != ErrorCode::kNotFound) return written;
    GALLEY_TRY(MakeFolderFor(path));
    return WriteFile(file, bytes, mode, durability_);
  }

  Status Rename(const VirtualPath& from, const VirtualPath& to) override {
    GALLEY_TRY(MakeFolderFor(to));
    GALLEY_TRY(RenameFile(OnDisk(from), OnDisk(to)));
    GALLEY_TRY(SyncFolderOf(to));
    return from.Parent() == to.Parent() ? Status() : SyncFolderOf(from);
  }

  Status Remove(const VirtualPath& path) override {
    GALLEY_TRY(RemoveFile(OnDisk(path)));
    return SyncFolderOf(path);
  }

 private:
  DiskPath OnDisk(const VirtualPath& path) const { return root_ / path.Text(); }

  Status MakeFolderFor(const VirtualPath& path) const {
    return new_folders_ == NewFolders::kMade ? CreateFolders(OnDisk(path).Parent(), durability_) : Status();
  }

  /// A folder that is not there has no names to lose.
  Status SyncFolderOf(const VirtualPath& path) const {
    if (durability_ == Durability::kCached) return {};
    const Status synced = SyncFolder(OnDisk(path).Parent());
    return synced || synced.GetError().code != ErrorCode::kNotFound ? synced : Status();
  }

  DiskPath root_;
  Durability durability_;
  NewFolders new_folders_;
};

}  // namespace

std::unique_ptr<Mount> MountFolder(DiskPath root, Durability durability, NewFolders new_folders) {
  return std::make_unique<FolderMount>(std::move(root), durability, new_folders);
}

}  // namespace galley
