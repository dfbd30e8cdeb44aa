#include "pipeline/upkeep/edit_source.h"

#include "base/try.h"
#include "pipeline/new_source.h"
#include "pipeline/project.h"
#include "pipeline/writer_lock.h"

namespace galley {

Status CheckCanEditSource(const Inspection& project, const VirtualPath& path) {
  GALLEY_TRY(project.CheckCanBeSource(path));
  GALLEY_TRY(CheckNoLinkAbove(project.SourceFolder(), path));
  const Result<FileInfo> file = project.SourceFolder().Stat(project.OnDisk(path), Links::kDoNotFollow);
  if (file && file->type != FileType::kFile)
    return Invalid(path.Text() + " is a link or a folder", "give the path of the file itself");
  return {};
}

Status EditSource(const Inspection& project, const VirtualPath& path, const SourceEdit& edit) {
  Mount& files = *Project::Of(project).sources;
  GALLEY_ASSIGN(const auto turn, TakeTurnToEdit(project.Root()));
  const VirtualPath on_disk = project.OnDisk(path);
  const Result<FileContent> old = files.Read(on_disk);
  if (!old && old.GetError().code != ErrorCode::kNotFound) return old.GetError();
  GALLEY_ASSIGN(const std::string text, edit(old ? std::optional(AsText(old->bytes)) : std::nullopt));
  GALLEY_TRY(files.Write(on_disk, AsBytes(text), old ? WriteMode::kReplace : WriteMode::kCreate));
  return {};
}

}  // namespace galley
