#include "platform/scratch_folder.h"

#include <random>

#include "platform/win32/handle.h"
#include "platform/win32/wide.h"

namespace galley {

Result<std::unique_ptr<ScratchFolder>> ScratchFolder::Make() {
  const DiskPath parent = win32::FromSystemPath(
      win32::FilledBy([](wchar_t* into, DWORD size) { return GetTempPathW(size, into); }));
  std::random_device random;
  while (true) {
    DiskPath path = parent / ("galley-" + std::to_string(random()));
    if (CreateDirectoryW(win32::SystemPath(path).c_str(), nullptr))
      return std::make_unique<ScratchFolder>(std::move(path));
    if (GetLastError() != ERROR_ALREADY_EXISTS) return win32::LastError("create a folder in", parent);
  }
}

}  // namespace galley
