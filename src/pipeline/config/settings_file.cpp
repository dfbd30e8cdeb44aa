#include "pipeline/config/settings_file.h"

#include <fmt/core.h>

#include "base/try.h"

namespace galley {

Result<FileContent> ReadSettingsFile(const Mount& mount, const VirtualPath& path) {
  constexpr unsigned kMostMebibytes = 16;
  GALLEY_ASSIGN(const FileInfo info, mount.Stat(path, Links::kFollow));
  if (info.size > Mebibytes(kMostMebibytes))
    return Unsupported(
        fmt::format("{} is over {} MiB, which no file of settings is", path.Name(), kMostMebibytes),
        "restore it from version control");
  return mount.Read(path);
}

}  // namespace galley
