#include "pipeline/upkeep/edit_source.h"

#include "base/try.h"
#include "pipeline/new_source.h"
#include "pipeline/project.h"
#include "pipeline/registry/sidecar_writer.h"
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
  if (old && AsText(old->bytes) == text) return {};
  GALLEY_TRY(files.Write(on_disk, AsBytes(text), old ? WriteMode::kReplace : WriteMode::kCreate));
  return {};
}

Status SetInSidecar(const Inspection& project, const VirtualPath& source, std::string_view name,
                    std::string_view value) {
  Project& tables = Project::Of(project);
  ProjectLock lock(tables.mutex);
  const SourceEntry* entry = tables.registry.FindSource(source);
  if (entry == nullptr) return NotFound(source.Text() + " is not a source");
  const VirtualPath sidecar = OwnSidecarPath(tables, *entry);
  lock.unlock();
  // The next cook gives a new sidecar its id.
  const Status edited = EditSource(project, sidecar, [&](std::optional<std::string_view> old) {
    return WithSetting(old.value_or("version = 1\n"), name, value);
  });
  return edited ? edited : Within(sidecar.Text(), edited.GetError());
}

Result<AssetId> ReserveId(const Inspection& project, const VirtualPath& source, AssetId id) {
  GALLEY_TRY(EditSource(project, SidecarPath(source),
                        [&](std::optional<std::string_view> old) -> Result<std::string> {
                          if (!old) return NewSidecarText(id);
                          id = ParseSidecar(*old).id.value_or(id);
                          return WithId(*old, id);
                        }));
  return id;
}

}  // namespace galley
