#include "platform/file_lock.h"

#include "base/try.h"
#include "platform/files.h"

namespace galley {
namespace {

struct HeldFileLock final : FileLock {
  std::unique_ptr<LockFile> file;
};

}  // namespace

Result<std::unique_ptr<FileLock>> FileLock::Take(const DiskPath& path, std::string_view holder,
                                                 LockMode mode) {
  auto lock = std::make_unique<HeldFileLock>();
  GALLEY_ASSIGN(lock->file, LockFile::Open(path));
  GALLEY_ASSIGN(const bool is_taken, lock->file->TryLock(mode));
  if (!is_taken) {
    const Result<FileContent> note = ReadFile(path);
    return Error{ErrorCode::kBusy, note ? std::string(AsText(note->bytes)) : std::string()};
  }
  if (mode == LockMode::kExclusive) lock->file->WriteNote(holder);
  return lock;
}

}  // namespace galley
