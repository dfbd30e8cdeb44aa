#pragma once

#include <memory>

#include "platform/files.h"
#include "vfs/virtual_path.h"

namespace galley {

/// A tree of files. Every method is safe on any thread, and acts as its namesake in platform/files.h.
class Mount {
 public:
  virtual ~Mount() = default;

  virtual Result<FileInfo> Stat(const VirtualPath& path, Links links) const = 0;
  virtual Result<FileContent> Read(const VirtualPath& path) const = 0;
  virtual Result<std::unique_ptr<Mapping>> Map(const VirtualPath& path) const = 0;
  virtual Result<std::unique_ptr<FolderListing>> List(const VirtualPath& folder) const = 0;

  /// Fills `into` from `offset`. A file that ends too soon gives `ErrorCode::kInvalid`.
  virtual Status ReadPart(const VirtualPath& path, std::uint64_t offset,
                          std::span<std::uint8_t> into) const = 0;

  /// The first `size` bytes. A shorter file is an error.
  Result<Bytes> ReadStart(const VirtualPath& path, ByteSize size) const {
    Bytes start(size.bytes);
    if (const Status read = ReadPart(path, 0, start); !read) return read.GetError();
    return start;
  }

  /// Where a link leads in the end. `ErrorCode::kInvalid` if that is outside the mount.
  virtual Result<VirtualPath> FollowLink(const VirtualPath& link) const = 0;

  /// Writing and renaming make any missing folders, unless the mount refuses that.
  virtual Result<FileInfo> Write(const VirtualPath& path, ByteSpan bytes, WriteMode mode) = 0;
  virtual Status Rename(const VirtualPath& from, const VirtualPath& to) = 0;
  virtual Status Remove(const VirtualPath& path) = 0;
};

enum class NewFolders : std::uint8_t { kMade, kRefused };

/// A folder on disk, which need not exist yet. `durability` applies to every write, rename and removal.
std::unique_ptr<Mount> MountFolder(DiskPath root, Durability durability = Durability::kCached,
                                   NewFolders new_folders = NewFolders::kMade);

/// An empty tree in memory, with no links. A folder exists while a file is in it.
std::unique_ptr<Mount> MountMemory();

}  // namespace galley
