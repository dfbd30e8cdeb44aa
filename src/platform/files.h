// Files and folders. An error names the path, and has kNotFound, kExists or kSystem for its code.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"
#include "platform/disk_path.h"

namespace galley {

using FileTime = std::chrono::sys_time<std::chrono::nanoseconds>;

enum class FileType : std::uint8_t { kFile, kFolder, kLink, kOther };

struct FileInfo {
  FileType type = FileType::kFile;
  ByteSize size;
  FileTime modified;
  FileTime changed;  ///< Moves with every write, and no program can set it back.
  std::uint64_t inode = 0;

  friend bool operator==(const FileInfo&, const FileInfo&) = default;
};

struct FileContent {
  Bytes bytes;
  FileInfo info;  ///< From just before the bytes were read.
};

/// How a write treats a file that is already there, and what a reader or a crash can see meanwhile. Where
/// Windows cannot replace an open file in one step, there is a moment with none: see win32/names.h.
enum class WriteMode : std::uint8_t {
  kReplace,  ///< The old file or the whole new one. Keeps the old one's permissions (Windows: attributes).
  kCreate,   ///< No file or the whole new one. `ErrorCode::kExists` if there is one.
  kDirect,   ///< Unlinks any old file and writes in place. The quickest, for a file that nothing names yet.
};

/// Whether a change survives a power cut that comes just after the call that made it.
enum class Durability : std::uint8_t {
  kCached,  ///< The system writes it out later. A cut can undo the change, or leave a new file empty.
  kOnDisk,  ///< The call waits for the disk, which takes longer than cooking a small file.
};

/// How far in the past WriteFile sets a file's modification time. It is longer than the two-second tick of
/// FAT, the coarsest clock that a project may sit on.
inline constexpr std::chrono::seconds kBackdating{3};

/// Unfinished writes have names that start with this.
inline constexpr std::string_view kTemporaryPrefix = ".galley-tmp-";

/// The names in a folder, taken at one moment. Safe on several threads at once.
class FolderListing {
 public:
  virtual ~FolderListing() = default;
  virtual std::size_t Count() const = 0;
  virtual std::string_view Name(std::size_t index) const = 0;

  /// Does not follow a link.
  virtual Result<FileInfo> Stat(std::size_t index) const = 0;
};

/// A file's bytes, mapped read-only. The file must not be written in place meanwhile.
class Mapping {
 public:
  virtual ~Mapping() = default;
  virtual ByteSpan View() const = 0;
};

/// A file too large to hold in memory, written in order. Unless it is committed it goes with the object.
class FileWriter {
 public:
  virtual ~FileWriter() = default;
  virtual Status Append(ByteSpan bytes) = 0;

  /// What has been written so far.
  virtual Result<std::unique_ptr<Mapping>> Map() const = 0;

  /// Gives the file its name, as `WriteMode::kReplace` does, with `Durability::kOnDisk`.
  virtual Status Commit() = 0;
};

enum class Links : std::uint8_t { kFollow, kDoNotFollow };

Result<FileInfo> StatFile(const DiskPath& path, Links links = Links::kFollow);
Result<FileContent> ReadFile(const DiskPath& path);
Result<std::unique_ptr<Mapping>> MapFile(const DiskPath& path);
Result<std::unique_ptr<FolderListing>> ListFolder(const DiskPath& path);

/// The file's modification time is set `kBackdating` in the past. Any later write therefore changes it, even
/// within the same clock tick, so the info that this returns can be trusted at once.
/// With `Durability::kOnDisk` the bytes reach the disk before the name does, so no power cut leaves the file
/// empty. `WriteMode::kDirect` cannot promise that, and ignores `durability`.
Result<FileInfo> WriteFile(const DiskPath& path, ByteSpan bytes, WriteMode mode,
                           Durability durability = Durability::kCached);

Result<std::unique_ptr<FileWriter>> BeginWrite(const DiskPath& path);

/// `ErrorCode::kExists` rather than replace anything.
Status RenameFile(const DiskPath& from, const DiskPath& to);

/// Removes a file or an empty folder. One that is not there is no error.
Status RemoveFile(const DiskPath& path);

/// Removes a folder and all in it, without following links.
Status RemoveTree(const DiskPath& path);

/// Makes a folder and any missing parents.
Status CreateFolders(const DiskPath& path, Durability durability = Durability::kCached);

/// Waits until the disk has every name that was added to the folder, or taken from it.
Status SyncFolder(const DiskPath& folder);

/// Waits until the disk has the bytes and the names of all of `files`. For thousands of files this is far
/// quicker than writing each with `Durability::kOnDisk`. A file that has since been removed is no error.
Status SyncFiles(std::span<const DiskPath> files);

/// The absolute path with every link resolved.
Result<DiskPath> RealPath(const DiskPath& path);

}  // namespace galley
