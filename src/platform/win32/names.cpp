#include "platform/win32/names.h"

#include <atomic>
#include <cstring>
#include <vector>

#include "platform/win32/wide.h"

namespace galley::win32 {
namespace {

// Not every SDK that can build this names these.
constexpr auto kDispositionWithFlags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(21);
constexpr auto kRenameWithFlags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
constexpr DWORD kDeleteEvenIfOpenOrReadOnly = 0x01 | 0x02 | 0x10;
constexpr DWORD kReplaceEvenIfOpenOrReadOnly = 0x01 | 0x02 | 0x40;

/// For FileRenameInfo, `flags` is whether to replace.
bool Rename(const Handle& file, const DiskPath& name, FILE_INFO_BY_HANDLE_CLASS method, DWORD flags) {
  const std::wstring wide = SystemPath(name);
  const std::size_t name_size = wide.size() * sizeof(wchar_t);
  std::vector<char> request(sizeof(FILE_RENAME_INFO) + name_size);
  const auto length = static_cast<DWORD>(name_size);
  std::memcpy(request.data(), &flags, sizeof(flags));
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileNameLength)], &length, sizeof(length));
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], wide.data(), name_size);
  return SetFileInformationByHandle(file.Get(), method, request.data(), static_cast<DWORD>(request.size()));
}

bool MoveAside(const Handle& file, const DiskPath& path, DiskPath& aside) {
  do {
    aside = TemporaryBeside(path);
    if (GiveNewName(file, aside)) return true;
  } while (GetLastError() == ERROR_ALREADY_EXISTS);
  return false;
}

void MakeWritable(const DiskPath& path) {
  const std::wstring wide = SystemPath(path);
  const DWORD attributes = GetFileAttributesW(wide.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0)
    SetFileAttributesW(wide.c_str(), attributes & ~DWORD{FILE_ATTRIBUTE_READONLY});
}

/// One that is running as code stays, under a name that marks it as left over.
void RemoveOnceClosed(const DiskPath& aside) {
  MakeWritable(aside);
  Open(aside, DELETE, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT);
}

}  // namespace

DiskPath TemporaryBeside(const DiskPath& path) {
  static std::atomic<std::uint64_t> counter = 0;
  return path.Parent() / (std::string(kTemporaryPrefix) + std::to_string(GetCurrentProcessId()) + '-' +
                          std::to_string(counter++));
}

Handle OpenForNaming(const DiskPath& path, DWORD flags) {
  constexpr DWORD kLongestPause = 512;
  for (DWORD pause = 1;; pause *= 2) {
    Handle file = Open(path, kNamingAccess, OPEN_EXISTING, flags);
    if (file || GetLastError() != ERROR_SHARING_VIOLATION || pause > kLongestPause) return file;
    Sleep(pause);
  }
}

bool GiveNewName(const Handle& file, const DiskPath& name) {
  return Rename(file, name, FileRenameInfo, FALSE);
}

bool TakeOverName(const Handle& file, const DiskPath& name) {
  const auto in_one_step = [&] {
    return Rename(file, name, kRenameWithFlags, kReplaceEvenIfOpenOrReadOnly) ||
           Rename(file, name, FileRenameInfo, TRUE);
  };
  if (in_one_step()) return true;
  if (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION) return false;
  // Whoever was in the way may have gone by the time that it opens. These flags do not open a folder.
  if (!OpenForNaming(name, FILE_FLAG_OPEN_REPARSE_POINT) && GetLastError() != ERROR_FILE_NOT_FOUND)
    return false;
  if (in_one_step()) return true;

  const Handle old = OpenForNaming(name, FILE_FLAG_OPEN_REPARSE_POINT);
  DiskPath aside;
  if (!old || !MoveAside(old, name, aside)) return false;
  const bool taken = in_one_step();
  const DWORD reason = GetLastError();
  if (taken) RemoveOnceClosed(aside);
  if (!taken) GiveNewName(old, name);
  SetLastError(reason);
  return taken;
}

bool Unlink(const DiskPath& path) {
  const Handle file = OpenForNaming(path, kAnyEntry);
  if (!file) return false;
  DWORD flags = kDeleteEvenIfOpenOrReadOnly;
  if (SetFileInformationByHandle(file.Get(), kDispositionWithFlags, &flags, sizeof(flags))) return true;

  FILE_BASIC_INFO facts{};
  if (!GetFileInformationByHandleEx(file.Get(), FileBasicInfo, &facts, sizeof(facts))) return false;
  if ((facts.FileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    MakeWritable(path);
    return RemoveDirectoryW(SystemPath(path).c_str());
  }
  DiskPath aside;
  if (!MoveAside(file, path, aside)) return false;
  RemoveOnceClosed(aside);
  return true;
}

}  // namespace galley::win32
