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

class Win32LockFile final : public LockFile {
 public:
  Win32LockFile(win32::Handle file, DiskPath path) : file_(std::move(file)), path_(std::move(path)) {}
  Win32LockFile(const Win32LockFile&) = delete;
  Win32LockFile& operator=(const Win32LockFile&) = delete;

  // Closing the file lets go too, but only in the system's own time.
  ~Win32LockFile() override { Unlock(); }

  Result<bool> TryLock(LockMode mode) override {
    OVERLAPPED place = LockedByte();
    DWORD flags = LOCKFILE_FAIL_IMMEDIATELY;
    if (mode == LockMode::kExclusive) flags |= LOCKFILE_EXCLUSIVE_LOCK;
    if (LockFileEx(file_.Get(), flags, 0, 1, 0, &place)) {
      is_locked_ = true;
      return true;
    }
    if (GetLastError() != ERROR_LOCK_VIOLATION) return win32::LastError("lock", path_);
    return false;
  }

  void Unlock() override {
    OVERLAPPED place = LockedByte();
    if (is_locked_) UnlockFileEx(file_.Get(), 0, 1, 0, &place);
    is_locked_ = false;
  }

  void WriteNote(std::string_view note) override {
    if (SetFilePointerEx(file_.Get(), LARGE_INTEGER{}, nullptr, FILE_BEGIN) &&
        win32::WriteAll(file_, AsBytes(note)))
      SetEndOfFile(file_.Get());
  }

 private:
  win32::Handle file_;
  DiskPath path_;
  bool is_locked_ = false;
};

}  // namespace

Result<std::unique_ptr<LockFile>> LockFile::Open(const DiskPath& path) {
  win32::Handle file = win32::Open(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
  if (!file) return win32::LastError("open", path);
  return std::make_unique<Win32LockFile>(std::move(file), path);
}

}  // namespace galley
