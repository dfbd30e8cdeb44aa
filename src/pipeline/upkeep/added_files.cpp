#include "pipeline/upkeep/added_files.h"

#include "base/try.h"
#include "pipeline/config/sidecar.h"
#include "pipeline/new_source.h"

namespace galley {

Status AddedFiles::Add(const VirtualPath& path, ByteSpan bytes) {
  std::vector<VirtualPath> absent = {SidecarPath(path), SidecarPath(path, kSpareSidecarSuffix), path};
  for (VirtualPath folder = path.Parent(); !folder.IsRoot(); folder = folder.Parent())
    absent.push_back(folder);
  std::erase_if(absent, [&](const VirtualPath& each) {
    return static_cast<bool>(files_->Stat(each, Links::kDoNotFollow));
  });
  if (const Status plain = CheckNoLinkAbove(*files_, path); !plain)
    return Within(path.Text(), plain.GetError());
  const Status has_folder = CreateFolders(root_ / path.Parent().Text(), Durability::kOnDisk);
  const Result<bool> written = !has_folder ? has_folder.GetError() : WriteNewFile(*files_, path, bytes);
  if (written ? *written : written.GetError().code == ErrorCode::kSystem)
    made_.insert(made_.begin(), absent.begin(), absent.end());
  unsynced_.Add(root_ / path.Text());
  return written ? Status() : Within(path.Text(), written.GetError());
}

void AddedFiles::Undo() {
  for (const VirtualPath& path : std::exchange(made_, {})) (void)files_->Remove(path);
}

}  // namespace galley
