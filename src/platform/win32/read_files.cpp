#include <vector>

#include "base/try.h"
#include "platform/files.h"
#include "platform/win32/open_file.h"
#include "platform/win32/wide.h"

namespace galley {
namespace {

// A file that is mapped cannot always be replaced in one step. A small one is copied instead, so that the
// overlay which `watch` replaces on each save is never held by a game.
constexpr ByteSize kMostCopied = Mebibytes(1);

class CopiedMapping final : public Mapping {
 public:
  explicit CopiedMapping(Bytes bytes) : bytes_(std::move(bytes)) {}
  ByteSpan View() const override { return bytes_; }

 private:
  Bytes bytes_;
};

class Win32Listing final : public FolderListing {
 public:
  Win32Listing(DiskPath path, std::vector<std::string> names)
      : path_(std::move(path)), names_(std::move(names)) {}

  std::size_t Count() const override { return names_.size(); }
  std::string_view Name(std::size_t index) const override { return names_[index]; }

  // The sizes and times that come with the names are copies, which NTFS lets go stale while a file is open or
  // when it is written through another hard link.
  Result<FileInfo> Stat(std::size_t index) const override {
    return StatFile(path_ / names_[index], Links::kDoNotFollow);
  }

 private:
  DiskPath path_;
  std::vector<std::string> names_;
};

Result<Bytes> ReadWhole(const win32::OpenFile& file, const DiskPath& path) {
  Bytes bytes(file.info.size.bytes);
  GALLEY_ASSIGN(const std::size_t count, win32::ReadAt(file.handle, path, 0, bytes));
  bytes.resize(count);
  return bytes;
}

}  // namespace

Result<FileInfo> StatFile(const DiskPath& path, Links links) {
  const win32::Handle file =
      win32::Open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                  links == Links::kFollow ? FILE_FLAG_BACKUP_SEMANTICS : win32::kAnyEntry);
  if (!file) return win32::LastError("examine", path);
  return win32::InfoOf(file, path);
}

Result<FileContent> ReadFile(const DiskPath& path) {
  GALLEY_ASSIGN(const win32::OpenFile file, win32::OpenForReading(path, FILE_FLAG_SEQUENTIAL_SCAN));
  GALLEY_ASSIGN(Bytes bytes, ReadWhole(file, path));
  return FileContent{std::move(bytes), file.info};
}

Result<std::unique_ptr<Mapping>> MapFile(const DiskPath& path) {
  GALLEY_ASSIGN(const win32::OpenFile file, win32::OpenForReading(path));
  if (file.info.size > kMostCopied) return win32::MapWhole(file.handle, file.info.size, path);
  GALLEY_ASSIGN(Bytes bytes, ReadWhole(file, path));
  return std::make_unique<CopiedMapping>(std::move(bytes));
}

Result<std::unique_ptr<FolderListing>> ListFolder(const DiskPath& path) {
  GALLEY_ASSIGN(const FileInfo info, StatFile(path));
  if (info.type != FileType::kFolder) return NotFound("cannot list " + path.Text() + ": it is not a folder");

  std::vector<std::string> names;
  WIN32_FIND_DATAW entry{};
  HANDLE search = FindFirstFileExW(win32::SystemPath(path / "*").c_str(), FindExInfoBasic, &entry,
                                   FindExSearchNameMatch, nullptr, FIND_FIRST_EX_LARGE_FETCH);
  if (search != INVALID_HANDLE_VALUE) {
    do {
      const std::wstring_view name = entry.cFileName;
      if (name != L"." && name != L"..") names.push_back(win32::Narrow(name));
    } while (FindNextFileW(search, &entry));
    const DWORD ending = GetLastError();
    FindClose(search);
    SetLastError(ending);
  }
  // An empty drive does not even have "." to find.
  if (GetLastError() != ERROR_NO_MORE_FILES && GetLastError() != ERROR_FILE_NOT_FOUND)
    return win32::LastError("list", path);
  return std::make_unique<Win32Listing>(path, std::move(names));
}

Result<DiskPath> RealPath(const DiskPath& path) {
  const win32::Handle file =
      win32::Open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (!file) return win32::LastError("find", path);
  for (const DWORD volume : {DWORD{VOLUME_NAME_DOS}, DWORD{VOLUME_NAME_GUID}}) {
    const std::wstring real = win32::FilledBy(
        [&](wchar_t* into, DWORD size) { return GetFinalPathNameByHandleW(file.Get(), into, size, volume); });
    if (!real.empty()) return win32::FromSystemPath(real);
  }
  // Some RAM disks cannot say, nor can Wine of a long path. Where there is no link, nobody need be asked.
  const Error error = win32::LastError("find", path);
  const DiskPath whole = win32::FromSystemPath(win32::SystemPath(path));
  GALLEY_ASSIGN(const FileInfo info, StatFile(whole, Links::kDoNotFollow));
  if (info.type == FileType::kLink) return error;
  if (whole.Parent() == whole) return whole;
  GALLEY_ASSIGN(const DiskPath folder, RealPath(whole.Parent()));
  return folder / whole.Name();
}

}  // namespace galley
