#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <ctime>
#include <set>

#include "base/try.h"
#include "platform/files.h"
#include "platform/posix/descriptor.h"
#include "platform/reserved_folder.h"

namespace galley {
namespace {

using posix::Descriptor;
using posix::KeepPermissions;
using posix::LastError;
using posix::Sync;
using posix::WriteAll;

constexpr int kNewFile = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
constexpr int kOpenFolder = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
constexpr mode_t kNewFileMode = 0666;

bool Fill(const Descriptor& file, ByteSpan bytes, Durability durability) {
  if (!WriteAll(file, bytes)) return false;
  const std::array<timespec, 2> times = {{{0, UTIME_OMIT}, {std::time(nullptr) - kBackdating.count(), 0}}};
  futimens(file.Number(), times.data());
  return durability == Durability::kCached || Sync(file);
}

Result<FileInfo> InfoOf(const Descriptor& file, const DiskPath& path) {
  struct stat status {};
  if (fstat(file.Number(), &status) != 0) return LastError("examine", path);
  return posix::ToFileInfo(status);
}

Error Abandon(const DiskPath& unfinished, const DiskPath& path) {
  const Error error = LastError("write", path);
  unlink(unfinished.Text().c_str());
  return error;
}

bool RenameWithoutReplacing(const char* from, const char* to) {
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return true;
  if (errno != EINVAL && errno != ENOSYS) return false;
  // Some network file systems lack the flag, which leaves looking first.
  struct stat status {};
  if (lstat(to, &status) != 0) return rename(from, to) == 0;
  errno = EEXIST;
  return false;
}

Result<FileInfo> WriteDirectly(const DiskPath& path, ByteSpan bytes) {
  Descriptor file(open(path.Text().c_str(), kNewFile, kNewFileMode));
  if (!file && errno == EEXIST && unlink(path.Text().c_str()) == 0) {
    file = Descriptor(open(path.Text().c_str(), kNewFile, kNewFileMode));
  }
  if (!file) return LastError("write", path);
  if (!Fill(file, bytes, Durability::kCached)) return Abandon(path, path);
  return InfoOf(file, path);
}

Descriptor CreateBeside(const DiskPath& path, DiskPath& temporary) {
  static std::atomic<std::uint64_t> counter = 0;
  Descriptor file;
  do {
    temporary = path.Parent() /
                (std::string(kTemporaryPrefix) + std::to_string(getpid()) + "-" + std::to_string(counter++));
    file = Descriptor(open(temporary.Text().c_str(), kNewFile, kNewFileMode));
  } while (!file && errno == EEXIST);
  return file;
}

class PosixWriter final : public FileWriter {
 public:
  PosixWriter(Descriptor file, DiskPath temporary, DiskPath path)
      : file_(std::move(file)), temporary_(std::move(temporary)), path_(std::move(path)) {}
  PosixWriter(const PosixWriter&) = delete;
  PosixWriter& operator=(const PosixWriter&) = delete;
  ~PosixWriter() override { unlink(temporary_.Text().c_str()); }

  Status Append(ByteSpan bytes) override {
    return WriteAll(file_, bytes) ? Status() : LastError("write in", path_.Parent());
  }
  Result<std::unique_ptr<Mapping>> Map() const override { return MapFile(temporary_); }
  Status Commit() override {
    KeepPermissions(path_, file_);
    if (!Sync(file_) || rename(temporary_.Text().c_str(), path_.Text().c_str()) != 0)
      return LastError("write", path_);
    return SyncFolder(path_.Parent());
  }

 private:
  Descriptor file_;
  DiskPath temporary_;
  DiskPath path_;
};

Result<FileInfo> WriteAndRename(const DiskPath& path, ByteSpan bytes, WriteMode mode, Durability durability) {
  DiskPath temporary;
  const Descriptor file = CreateBeside(path, temporary);
  if (!file) return LastError("write", path);

  if (mode == WriteMode::kReplace) KeepPermissions(path, file);
  const char* from = temporary.Text().c_str();
  const char* to = path.Text().c_str();
  if (!Fill(file, bytes, durability) ||
      !(mode == WriteMode::kReplace ? rename(from, to) == 0 : RenameWithoutReplacing(from, to))) {
    return Abandon(temporary, path);
  }
  return InfoOf(file, path);
}

// An unnamed file leaves nothing behind if the process dies, and touches the folder once.
Result<FileInfo> WriteAndLink(const DiskPath& path, ByteSpan bytes, Durability durability) {
  const Descriptor file(open(path.Parent().Text().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, kNewFileMode));
  if (!file) return WriteAndRename(path, bytes, WriteMode::kCreate, durability);
  if (!Fill(file, bytes, durability)) return LastError("write", path);
  const std::string unnamed = "/proc/self/fd/" + std::to_string(file.Number());
  if (linkat(file.Number(), "", AT_FDCWD, path.Text().c_str(), AT_EMPTY_PATH) == 0 ||
      linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, path.Text().c_str(), AT_SYMLINK_FOLLOW) == 0) {
    // The file was synced while no folder named it, so the disk does not have its count of links yet.
    if (durability == Durability::kOnDisk && !Sync(file)) return LastError("write", path);
    return InfoOf(file, path);
  }
  return errno == EEXIST ? LastError("write", path)
                         : WriteAndRename(path, bytes, WriteMode::kCreate, durability);
}

// An fsync flushes the drive's cache for one file. A syncfs flushes it once, but writes out the whole file
// system, including whatever a compiler or a download has left in the system's cache.
constexpr std::size_t kMostFilesSyncedSingly = 32;

Status SyncEach(std::span<const DiskPath> files) {
  std::set<std::string> folders;
  for (const DiskPath& path : files) {
    const Descriptor file(open(path.Text().c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file && (errno == ENOENT || errno == ENOTDIR)) continue;
    if (!file || !Sync(file)) return LastError("sync", path);
    folders.insert(path.Parent().Text());
  }
  for (const std::string& folder : folders) {
    const Status synced = SyncFolder(DiskPath(folder));
    if (!synced && synced.GetError().code != ErrorCode::kNotFound) return synced.GetError();
  }
  return {};
}

}  // namespace

Result<FileInfo> WriteFile(const DiskPath& path, ByteSpan bytes, WriteMode mode, Durability durability) {
  if (mode == WriteMode::kDirect) return WriteDirectly(path, bytes);
  GALLEY_ASSIGN(const FileInfo info, mode == WriteMode::kCreate
                                         ? WriteAndLink(path, bytes, durability)
                                         : WriteAndRename(path, bytes, mode, durability));
  if (durability == Durability::kOnDisk) GALLEY_TRY(SyncFolder(path.Parent()));
  return info;
}

Result<std::unique_ptr<FileWriter>> BeginWrite(const DiskPath& path) {
  DiskPath temporary;
  Descriptor file = CreateBeside(path, temporary);
  if (!file) return LastError("write in", path.Parent());
  return std::make_unique<PosixWriter>(std::move(file), std::move(temporary), path);
}

Status RenameFile(const DiskPath& from, const DiskPath& to) {
  if (RenameWithoutReplacing(from.Text().c_str(), to.Text().c_str())) return {};
  return LastError("move " + from.Text() + " to", to);
}

Status RemoveFile(const DiskPath& path) {
  if (std::remove(path.Text().c_str()) == 0 || errno == ENOENT) return {};
  return LastError("remove", path);
}

Status CreateFolders(const DiskPath& path, Durability durability) {
  if (ReservedFolder::Exists(path))
    return access(path.Text().c_str(), F_OK) == 0 ? Status() : LastError("find the folder", path);
  const auto make = [&] { return mkdir(path.Text().c_str(), 0777) == 0; };
  bool is_made = make();
  if (!is_made && errno == ENOENT && path.Parent() != path) {
    GALLEY_TRY(CreateFolders(path.Parent(), durability));
    is_made = make();
  }
  if (!is_made) return errno == EEXIST ? Status() : LastError("create the folder", path);
  return durability == Durability::kOnDisk ? SyncFolder(path.Parent()) : Status();
}

Status SyncFolder(const DiskPath& folder) {
  const Descriptor opened(open(folder.Text().c_str(), kOpenFolder));
  return opened && Sync(opened) ? Status() : LastError("sync", folder);
}

Status SyncFiles(std::span<const DiskPath> files) {
  if (files.size() <= kMostFilesSyncedSingly) return SyncEach(files);
  std::set<dev_t> synced_devices;
  DiskPath folder;
  for (const DiskPath& file : files) {
    if (file.Parent() == folder) continue;
    folder = file.Parent();
    const Descriptor opened(open(folder.Text().c_str(), kOpenFolder));
    if (!opened && (errno == ENOENT || errno == ENOTDIR)) continue;
    struct stat status {};
    if (!opened || fstat(opened.Number(), &status) != 0 ||
        (synced_devices.insert(status.st_dev).second && syncfs(opened.Number()) != 0))
      return LastError("sync", folder);
  }
  return {};
}

}  // namespace galley
