#include "platform/file_identity.h"

#include "platform/win32/open_file.h"

namespace galley {

Result<FileNames> NamesOfFile(const DiskPath& path) {
  const win32::Handle file =
      win32::Open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file || !GetFileInformationByHandle(file.Get(), &facts)) return win32::LastError("examine", path);
  const std::uint64_t index = std::uint64_t{facts.nFileIndexHigh} << 32U | facts.nFileIndexLow;
  return FileNames{{facts.dwVolumeSerialNumber, index}, facts.nNumberOfLinks};
}

}  // namespace galley
