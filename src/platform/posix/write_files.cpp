#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <ctime>

#include "base/try.h"
#include "platform/files.h"
#include "platform/posix/descriptor.h"

namespace galley {
namespace {

using posix::Descriptor;
using posix::LastError;

constexpr int kNewFile = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
constexpr mode_t kNewFileMode = 0666;

// Longer than the two-second tick of FAT, the coarsest clock that a project may sit on.
constexpr time_t kBackdateSeconds = 3;

bool WriteAll(const Descriptor& file, ByteSpan bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(file.Number(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
  return true;
}

bool Fill(const Descriptor& file, ByteSpan bytes) {
  if (!WriteAll(file, bytes)) return false;
  const std::array<timespec, 2> times = {{{0, UTIME_OMIT}, {std::time(nullptr) - kBackdateSeconds, 0}}};
  futimens(file.Number(), times.data());
  return true;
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
  if (!Fill(file, bytes)) return Abandon(path, path);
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

void KeepPermissions(const DiskPath& replaced, const Descriptor& file) {
  struct stat old {};
  if (stat(replaced.Text().c_str(), &old) == 0) fchmod(file.Number(), old.st_mode & 0777U);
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
    return rename(temporary_.Text().c_str(), path_.Text().c_str()) == 0 ? Status()
                                                                        : LastError("write", path_);
  }

 private:
  Descriptor file_;
  DiskPath temporary_;
  DiskPath path_;
};

Result<FileInfo> WriteAndRename(const DiskPath& path, ByteSpan bytes, WriteMode mode) {
  DiskPath temporary;
  const Descriptor file = CreateBeside(path, temporary);
  if (!file) return LastError("write", path);

  if (mode == WriteMode::kReplace) KeepPermissions(path, file);
  const char* from = temporary.Text().c_str();
  const char* to = path.Text().c_str();
  if (!Fill(file, bytes) ||
      !(mode == WriteMode::kReplace ? rename(from, to) == 0 : RenameWithoutReplacing(from, to))) {
    return Abandon(temporary, path);
  }
  return InfoOf(file, path);
}

// An unnamed file leaves nothing behind if the process dies, and touches the folder once.
Result<FileInfo> WriteAndLink(const DiskPath& path, ByteSpan bytes) {
  const Descriptor file(open(path.Parent().Text().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, kNewFileMode));
  if (!file) return WriteAndRename(path, bytes, WriteMode::kCreate);
  if (!Fill(file, bytes)) return LastError("write", path);
  const std::string unnamed = "/proc/self/fd/" + std::to_string(file.Number());
  if (linkat(file.Number(), "", AT_FDCWD, path.Text().c_str(), AT_EMPTY_PATH) == 0 ||
      linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, path.Text().c_str(), AT_SYMLINK_FOLLOW) == 0) {
    return InfoOf(file, path);
  }
  return errno == EEXIST ? LastError("write", path) : WriteAndRename(path, bytes, WriteMode::kCreate);
}

}  // namespace

Result<FileInfo> WriteFile(const DiskPath& path, ByteSpan bytes, WriteMode mode) {
  if (mode == WriteMode::kDirect) return WriteDirectly(path, bytes);
  return mode == WriteMode::kCreate ? WriteAndLink(path, bytes) : WriteAndRename(path, bytes, mode);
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

Status CreateFolders(const DiskPath& path) {
  const auto make = [&] { return mkdir(path.Text().c_str(), 0777) == 0 || errno == EEXIST; };
  if (make()) return {};
  if (errno == ENOENT && path.Parent() != path) {
    GALLEY_TRY(CreateFolders(path.Parent()));
    if (make()) return {};
  }
  return LastError("create the folder", path);
}

}  // namespace galley
