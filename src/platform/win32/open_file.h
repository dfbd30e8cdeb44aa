// Files by their handles. Each is opened so that others may still write, rename and remove it.
#pragma once

#include "platform/files.h"
#include "platform/win32/handle.h"

namespace galley::win32 {

inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Lets a folder be opened, and a link as itself.
inline constexpr DWORD kAnyEntry = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;

/// One call reads or writes at most this. A share may refuse more.
inline constexpr std::size_t kMostAtOnce = std::size_t{16} << 20U;

Handle Open(const DiskPath& path, DWORD access, DWORD disposition = OPEN_EXISTING, DWORD flags = 0);

Result<FileInfo> InfoOf(const Handle& file, const DiskPath& path);

struct OpenFile {
  Handle handle;
  FileInfo info;
};

/// Fails unless `file` is a regular file. If it is none at all, the cause must be the thread's last error.
Result<OpenFile> AsOpenFile(Handle file, const DiskPath& path);

Result<OpenFile> OpenForReading(const DiskPath& path, DWORD flags = 0);

/// How many bytes were read, which is fewer only at the file's end.
Result<std::size_t> ReadAt(const Handle& file, const DiskPath& path, std::uint64_t offset,
                           std::span<std::uint8_t> into);

bool WriteAll(const Handle& file, ByteSpan bytes);

Result<std::unique_ptr<Mapping>> MapWhole(const Handle& file, ByteSize size, const DiskPath& path);

}  // namespace galley::win32
