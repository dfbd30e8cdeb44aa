#include "platform/posix/descriptor.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/try.h"

namespace galley::posix {
namespace {

FileTime ToFileTime(const timespec& time) {
  // Nanoseconds reach only the year 2262, and a file can claim any date, so this wraps instead of
  // overflowing.
  const auto count =
      static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U + static_cast<std::uint64_t>(time.tv_nsec);
  return FileTime(std::chrono::nanoseconds(static_cast<std::int64_t>(count)));
}

}  // namespace

Descriptor::~Descriptor() {
  const int saved = errno;
  if (number_ >= 0) close(number_);
  errno = saved;
}

Error LastError(std::string_view action, const DiskPath& path) {
  const int number = errno;
  Error error{ErrorCode::kSystem, "cannot " + std::string(action) + " " + path.Text() + ": " +
                                      std::generic_category().message(number)};
  if (number == ENOENT || number == ENOTDIR) error.code = ErrorCode::kNotFound;
  if (number == EEXIST) error.code = ErrorCode::kExists;
  if (number == ENOSPC || number == EDQUOT) error.help = "free some disk space, then cook again";
  if (number == EACCES || number == EPERM) error.help = "check its permissions, and its folder's";
  if (number == EROFS) error.help = "mount that file system for writing, or work on a copy elsewhere";
  return error;
}

FileInfo ToFileInfo(const struct stat& status) {
  const FileType type = S_ISREG(status.st_mode)   ? FileType::kFile
                        : S_ISDIR(status.st_mode) ? FileType::kFolder
                        : S_ISLNK(status.st_mode) ? FileType::kLink
                                                  : FileType::kOther;
  return {type,
          {static_cast<std::uint64_t>(status.st_size)},
          ToFileTime(status.st_mtim),
          ToFileTime(status.st_ctim),
          status.st_ino};
}

bool WriteAll(const Descriptor& file, ByteSpan bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(file.Number(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
  return true;
}

// A file system that has no way to sync, as some network ones do not for folders, says EINVAL.
bool Sync(const Descriptor& file) {
  return fsync(file.Number()) == 0 || errno == EINVAL;
}

Status ReadAll(const Descriptor& file, const DiskPath& path, std::uint64_t offset,
               std::span<std::uint8_t> into) {
  for (std::size_t done = 0; done < into.size();) {
    const ssize_t count =
        pread(file.Number(), &into[done], into.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) return Invalid(path.Text() + " is cut short");
    if (count < 0 && errno != EINTR) return LastError("read", path);
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return {};
}

void KeepPermissions(const DiskPath& replaced, const Descriptor& file) {
  struct stat old {};
  if (stat(replaced.Text().c_str(), &old) == 0) fchmod(file.Number(), old.st_mode & 0777U);
}

}  // namespace galley::posix
