#include "platform/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "platform/posix/descriptor.h"

namespace galley {
namespace {

class PosixLock final : public FileLock {
 public:
  explicit PosixLock(posix::Descriptor file) : file_(std::move(file)) {}

 private:
  posix::Descriptor file_;
};

}  // namespace

Result<std::unique_ptr<FileLock>> FileLock::Take(const DiskPath& path, std::string_view holder) {
  posix::Descriptor file(open(path.Text().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file) return posix::LastError("open", path);
  if (flock(file.Number(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return posix::LastError("lock", path);
    const Result<FileContent> note = ReadFile(path);
    return Error{ErrorCode::kBusy, note ? std::string(AsText(note->bytes)) : std::string()};
  }
  // The note is a courtesy: on a full disk the lock still holds without it.
  [[maybe_unused]] const bool noted = pwrite(file.Number(), holder.data(), holder.size(), 0) >= 0 &&
                                      ftruncate(file.Number(), static_cast<off_t>(holder.size())) == 0;
  return std::make_unique<PosixLock>(std::move(file));
}

}  // namespace galley
