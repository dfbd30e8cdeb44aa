#include "pipeline/upkeep/new_id.h"

#include "base/try.h"
#include "pipeline/config/settings_file.h"
#include "pipeline/graph/id_clashes.h"
#include "pipeline/registry/identity.h"
#include "pipeline/registry/sidecar_writer.h"
#include "pipeline/writer_lock.h"

namespace galley {

Result<IdChange> GiveFreshId(const Inspection& inspection, const VirtualPath& path) {
  Project& project = Project::Of(inspection);
  const ProjectLock lock(project.mutex);
  if (project.registry.FindSource(path) == nullptr) return NotFound("is not a source");
  SourceEntry& source = *project.registry.FindSource(path);
  GALLEY_ASSIGN(const auto turn, TakeTurnToEdit(project.root));
  IdChange change{.old_id = source.claimed};
  if (const SourceEntry* other = OtherSourceWithClaim(project.registry, source)) change.holder = *other->path;
  if (!change.old_id.IsNil()) {
    change.referrers =
        ReferrersById(project, change.old_id, source.Choices(), project.registry.GetRecord(source).import);
  }
  GALLEY_ASSIGN(const Hash content, project.files.Content(*source.path));
  const AssetId parent = change.old_id.IsNil() ? project.config->id_namespace : change.old_id;
  change.new_id = FirstFreeId(project.registry, parent, *source.path, content);

  const VirtualPath file = OwnSidecarPath(project, source);
  if (!source.has_sidecar) {
    GALLEY_TRY(project.sources->Write(file, AsBytes(NewSidecarText(change.new_id)), WriteMode::kCreate));
    return change;
  }
  GALLEY_ASSIGN(const FileContent old, ReadSettingsFile(*project.sources, file));
  const Result<std::string> text = WithId(AsText(old.bytes), change.new_id);
  if (!text) return Within(file.Text(), text.GetError());
  GALLEY_TRY(project.sources->Write(file, AsBytes(*text), WriteMode::kReplace));
  return change;
}

}  // namespace galley
