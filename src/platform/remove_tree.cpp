#include "base/try.h"
#include "platform/files.h"

namespace galley {

Status RemoveTree(const DiskPath& path) {
  const Result<FileInfo> info = StatFile(path, Links::kDoNotFollow);
  if (info && info->type == FileType::kFolder) {
    GALLEY_ASSIGN(const auto listing, ListFolder(path));
    for (std::size_t i = 0; i < listing->Count(); ++i) GALLEY_TRY(RemoveTree(path / listing->Name(i)));
  }
  return RemoveFile(path);
}

}  // namespace galley
