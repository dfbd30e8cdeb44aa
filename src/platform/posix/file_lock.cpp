#include "platform/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "platform/posix/descriptor.h"

namespace galley {
namespace {

class PosixLockFile final : public LockFile {
 public:
  PosixLockFile(posix::Descriptor file, DiskPath path) : file_(std::move(file)), path_(std::move(path)) {}

  Result<bool> TryLock(LockMode mode) override {
    if (flock(file_.Number(), (mode == LockMode::kShared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) return posix::LastError("lock", path_);
    return false;
  }

  void Unlock() override { flock(file_.Number(), LOCK_UN); }

  void WriteNote(std::string_view note) override {
    [[maybe_unused]] const bool noted = pwrite(file_.Number(), note.data(), note.size(), 0) >= 0 &&
                                        ftruncate(file_.Number(), static_cast<off_t>(note.size())) == 0;
  }

 private:
  posix::Descriptor file_;
  DiskPath path_;
};

}  // namespace

Result<std::unique_ptr<LockFile>> LockFile::Open(const DiskPath& path) {
  posix::Descriptor file(open(path.Text().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file) return posix::LastError("open", path);
  return std::make_unique<PosixLockFile>(std::move(file), path);
}

}  // namespace galley
