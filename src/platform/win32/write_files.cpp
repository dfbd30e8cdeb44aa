#include "base/try.h"
#include "platform/files.h"
#include "platform/win32/names.h"
#include "platform/win32/wide.h"

namespace galley {
namespace {

using win32::Handle;
using win32::LastError;

constexpr LONGLONG kTicksInSecond = 10'000'000;

constexpr DWORD kKeptAttributes = FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM;

Handle CreateNew(const DiskPath& path) {
  return win32::Open(path, GENERIC_READ | GENERIC_WRITE | win32::kNamingAccess, CREATE_NEW);
}

Handle CreateBeside(const DiskPath& path, DiskPath& temporary) {
  while (true) {
    temporary = win32::TemporaryBeside(path);
    Handle file = CreateNew(temporary);
    if (file || GetLastError() != ERROR_FILE_EXISTS) return file;
  }
}

/// Times that are set through a handle are not set again as it closes, so what is read from it now stays
/// true.
bool Fill(const Handle& file, ByteSpan bytes, DWORD attributes) {
  if (!win32::WriteAll(file, bytes)) return false;
  FILETIME now{};
  GetSystemTimePreciseAsFileTime(&now);
  FILE_BASIC_INFO facts{};
  facts.ChangeTime.QuadPart =
      static_cast<LONGLONG>(std::uint64_t{now.dwHighDateTime} << 32U | now.dwLowDateTime);
  facts.LastWriteTime.QuadPart = facts.ChangeTime.QuadPart - kBackdating.count() * kTicksInSecond;
  facts.FileAttributes = attributes == 0 ? 0 : attributes | FILE_ATTRIBUTE_ARCHIVE;
  SetFileInformationByHandle(file.Get(), FileBasicInfo, &facts, sizeof(facts));
  return true;
}

DWORD AttributesToKeep(const DiskPath& path) {
  const DWORD attributes = GetFileAttributesW(win32::SystemPath(path).c_str());
  return attributes == INVALID_FILE_ATTRIBUTES ? 0 : attributes & kKeptAttributes;
}

Error Abandon(const DiskPath& unfinished, const DiskPath& path) {
  const Error error = LastError("write", path);
  win32::Unlink(unfinished);
  return error;
}

Result<FileInfo> WriteDirectly(const DiskPath& path, ByteSpan bytes) {
  Handle file = CreateNew(path);
  if (!file && GetLastError() == ERROR_FILE_EXISTS && win32::Unlink(path)) file = CreateNew(path);
  if (!file) return LastError("write", path);
  if (!Fill(file, bytes, 0)) return Abandon(path, path);
  return win32::InfoOf(file, path);
}

class Win32Writer final : public FileWriter {
 public:
  Win32Writer(Handle file, DiskPath temporary, DiskPath path)
      : file_(std::move(file)), temporary_(std::move(temporary)), path_(std::move(path)) {}
  Win32Writer(const Win32Writer&) = delete;
  Win32Writer& operator=(const Win32Writer&) = delete;
  ~Win32Writer() override {
    if (!is_committed_) win32::Unlink(temporary_);
  }

  Status Append(ByteSpan bytes) override {
    if (!win32::WriteAll(file_, bytes)) return LastError("write in", path_.Parent());
    size_.bytes += bytes.size();
    return {};
  }
  Result<std::unique_ptr<Mapping>> Map() const override { return win32::MapWhole(file_, size_, temporary_); }
  Status Commit() override {
    is_committed_ = FlushFileBuffers(file_.Get()) && win32::TakeOverName(file_, path_);
    return is_committed_ && FlushFileBuffers(file_.Get()) ? Status() : LastError("write", path_);
  }

 private:
  Handle file_;
  DiskPath temporary_;
  DiskPath path_;
  ByteSize size_;
  bool is_committed_ = false;
};

}  // namespace

Result<FileInfo> WriteFile(const DiskPath& path, ByteSpan bytes, WriteMode mode, Durability durability) {
  if (mode == WriteMode::kDirect) return WriteDirectly(path, bytes);
  DiskPath temporary;
  const Handle file = CreateBeside(path, temporary);
  if (!file) return LastError("write", path);
  const bool replaces = mode == WriteMode::kReplace;
  const auto flush = [&] { return durability == Durability::kCached || FlushFileBuffers(file.Get()); };
  if (!Fill(file, bytes, replaces ? AttributesToKeep(path) : 0) || !flush() ||
      !(replaces ? win32::TakeOverName(file, path) : win32::GiveNewName(file, path)))
    return Abandon(temporary, path);
  // Flushing a file also writes out the part of the volume's log that holds its new name.
  if (!flush()) return LastError("write", path);
  return win32::InfoOf(file, path);
}

Result<std::unique_ptr<FileWriter>> BeginWrite(const DiskPath& path) {
  DiskPath temporary;
  Handle file = CreateBeside(path, temporary);
  if (!file) return LastError("write in", path.Parent());
  return std::make_unique<Win32Writer>(std::move(file), std::move(temporary), path);
}

Status RenameFile(const DiskPath& from, const DiskPath& to) {
  const std::string action = "move " + from.Text() + " to";
  const Handle file = win32::OpenForNaming(from, win32::kAnyEntry);
  return file && win32::GiveNewName(file, to) ? Status() : LastError(action, to);
}

Status RemoveFile(const DiskPath& path) {
  if (win32::Unlink(path)) return {};
  const Error error = LastError("remove", path);
  return error.code == ErrorCode::kNotFound ? Status() : error;
}

Status CreateFolders(const DiskPath& path, Durability durability) {
  const std::wstring wide = win32::SystemPath(path);
  bool is_made = CreateDirectoryW(wide.c_str(), nullptr);
  if (!is_made && GetLastError() == ERROR_PATH_NOT_FOUND && path.Parent() != path) {
    GALLEY_TRY(CreateFolders(path.Parent(), durability));
    is_made = CreateDirectoryW(wide.c_str(), nullptr);
  }
  if (is_made) return durability == Durability::kOnDisk ? SyncFolder(path.Parent()) : Status();
  if (GetLastError() == ERROR_ALREADY_EXISTS) return {};
  const Error error = LastError("create the folder", path);
  // Making the root of a drive is denied, though it is there.
  return StatFile(path) ? Status() : error;
}

Status SyncFolder(const DiskPath& folder) {
  const Handle opened = win32::Open(folder, GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (opened && FlushFileBuffers(opened.Get())) return {};
  // Network shares, and some file systems, do not let a folder be flushed. Nothing more can be done there.
  const DWORD reason = GetLastError();
  const bool is_refused = reason == ERROR_ACCESS_DENIED || reason == ERROR_INVALID_FUNCTION;
  return is_refused ? Status() : LastError("sync", folder);
}

Status SyncFiles(std::span<const DiskPath> files) {
  // Only an administrator may flush a whole volume, so each file is flushed by itself.
  for (const DiskPath& file : files) {
    const Handle opened = win32::Open(file, GENERIC_WRITE);
    if (opened && FlushFileBuffers(opened.Get())) continue;
    if (const Error error = LastError("sync", file); error.code != ErrorCode::kNotFound) return error;
  }
  return {};
}

}  // namespace galley
