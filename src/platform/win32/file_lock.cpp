#include "platform/file_lock.h"

#include "platform/win32/open_file.h"

namespace galley {
namespace {

/// Nobody else can read a byte that is locked, so the lock is on one far past the note.
OVERLAPPED LockedByte() {
  OVERLAPPED place{};
  place.OffsetHigh = 1;
  return place;
}

class Win32Lock final : public FileLock {
 public:
  explicit Win32Lock(win32::Handle file) : file_(std::move(file)) {}
  Win32Lock(const Win32Lock&) = delete;
  Win32Lock& operator=(const Win32Lock&) = delete;

  // Closing the file lets go too, but only in the system's own time.
  ~Win32Lock() override {
    OVERLAPPED place = LockedByte();
    UnlockFileEx(file_.Get(), 0, 1, 0, &place);
  }

 private:
  win32::Handle file_;
};

}  // namespace

Result<std::unique_ptr<FileLock>> FileLock::Take(const DiskPath& path, std::string_view holder) {
  win32::Handle file = win32::Open(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
  if (!file) return win32::LastError("open", path);
  OVERLAPPED place = LockedByte();
  if (!LockFileEx(file.Get(), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place)) {
    if (GetLastError() != ERROR_LOCK_VIOLATION) return win32::LastError("lock", path);
    const Result<FileContent> note = ReadFile(path);
    return Error{ErrorCode::kBusy, note ? std::string(AsText(note->bytes)) : std::string()};
  }
  // The note is a courtesy: on a full disk the lock still holds without it.
  if (win32::WriteAll(file, AsBytes(holder))) SetEndOfFile(file.Get());
  return std::make_unique<Win32Lock>(std::move(file));
}

}  // namespace galley
