#include "platform/win32/open_file.h"

#include <algorithm>

#include "base/try.h"
#include "platform/win32/wide.h"

namespace galley::win32 {
namespace {

class Win32Mapping final : public Mapping {
 public:
  Win32Mapping(void* address, std::size_t size) : address_(address), size_(size) {}
  Win32Mapping(const Win32Mapping&) = delete;
  Win32Mapping& operator=(const Win32Mapping&) = delete;
  ~Win32Mapping() override {
    if (size_ > 0) UnmapViewOfFile(address_);
  }

  ByteSpan View() const override { return {static_cast<const std::uint8_t*>(address_), size_}; }

 private:
  void* address_;
  std::size_t size_;
};

/// From ticks of 100 ns since 1601. A file can claim any date, so this wraps instead of overflowing.
FileTime ToFileTime(LARGE_INTEGER ticks) {
  constexpr std::uint64_t kTicksBefore1970 = 116'444'736'000'000'000;
  const std::uint64_t count = (static_cast<std::uint64_t>(ticks.QuadPart) - kTicksBefore1970) * 100;
  return FileTime(std::chrono::nanoseconds(static_cast<std::int64_t>(count)));
}

FileType TypeOf(const Handle& file, DWORD attributes) {
  // Only a reparse point that stands for another name is a link. The rest, such as OneDrive's, are files.
  FILE_ATTRIBUTE_TAG_INFO tag{};
  if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
      GetFileInformationByHandleEx(file.Get(), FileAttributeTagInfo, &tag, sizeof(tag)) &&
      IsReparseTagNameSurrogate(tag.ReparseTag))
    return FileType::kLink;
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileType::kFolder : FileType::kFile;
}

std::uint64_t Joined(DWORD high, DWORD low) {
  return std::uint64_t{high} << 32U | low;
}

}  // namespace

Handle Open(const DiskPath& path, DWORD access, DWORD disposition, DWORD flags) {
  return Handle(
      CreateFileW(SystemPath(path).c_str(), access, kShareAll, nullptr, disposition, flags, nullptr));
}

Result<FileInfo> InfoOf(const Handle& file, const DiskPath& path) {
  BY_HANDLE_FILE_INFORMATION facts{};
  FILE_BASIC_INFO times{};
  if (!GetFileInformationByHandle(file.Get(), &facts) ||
      !GetFileInformationByHandleEx(file.Get(), FileBasicInfo, &times, sizeof(times)))
    return LastError("examine", path);
  // FAT keeps no time of change.
  return FileInfo{TypeOf(file, facts.dwFileAttributes),
                  {Joined(facts.nFileSizeHigh, facts.nFileSizeLow)},
                  ToFileTime(times.LastWriteTime),
                  ToFileTime(times.ChangeTime.QuadPart != 0 ? times.ChangeTime : times.LastWriteTime),
                  Joined(facts.nFileIndexHigh, facts.nFileIndexLow)};
}

Result<OpenFile> OpenForReading(const DiskPath& path, DWORD flags) {
  return AsOpenFile(Open(path, GENERIC_READ, OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS), path);
}

Result<OpenFile> AsOpenFile(Handle file, const DiskPath& path) {
  if (!file) return LastError("read", path);
  GALLEY_ASSIGN(const FileInfo info, InfoOf(file, path));
  if (info.type != FileType::kFile) return NotFound("cannot read " + path.Text() + ": it is not a file");
  return OpenFile{std::move(file), info};
}

Result<std::size_t> ReadAt(const Handle& file, const DiskPath& path, std::uint64_t offset,
                           std::span<std::uint8_t> into) {
  // An overlapped handle may have other threads' reads in flight, so this one has an event of its own.
  const Handle done = MakeEvent();
  if (!done) return LastError("read", path);
  std::size_t filled = 0;
  while (filled < into.size()) {
    OVERLAPPED request{};
    request.Offset = static_cast<DWORD>(offset + filled);
    request.OffsetHigh = static_cast<DWORD>((offset + filled) >> 32U);
    request.hEvent = done.Get();
    const auto wanted = static_cast<DWORD>(std::min(into.size() - filled, kMostAtOnce));
    const bool began = ::ReadFile(file.Get(), &into[filled], wanted, nullptr, &request) ||
                       GetLastError() == ERROR_IO_PENDING;
    DWORD count = 0;
    if (!(began && GetOverlappedResult(file.Get(), &request, &count, TRUE)) &&
        GetLastError() != ERROR_HANDLE_EOF)
      return LastError("read", path);
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

bool WriteAll(const Handle& file, ByteSpan bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
    const auto size = static_cast<DWORD>(std::min(bytes.size(), kMostAtOnce));
    if (!::WriteFile(file.Get(), bytes.data(), size, &count, nullptr)) return false;
  }
  return true;
}

Result<std::unique_ptr<Mapping>> MapWhole(const Handle& file, ByteSize size, const DiskPath& path) {
  if (size.bytes == 0) return std::make_unique<Win32Mapping>(nullptr, 0);
  const Handle section(CreateFileMappingW(file.Get(), nullptr, PAGE_READONLY, 0, 0, nullptr));
  void* address = section ? MapViewOfFile(section.Get(), FILE_MAP_READ, 0, 0, size.bytes) : nullptr;
  if (address == nullptr) return LastError("map", path);
  return std::make_unique<Win32Mapping>(address, size.bytes);
}

}  // namespace galley::win32
