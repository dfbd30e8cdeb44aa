#include "pipeline/query/inspection.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/project_folders.h"
#include "pipeline/publish/reconcile.h"
#include "pipeline/store/store.h"
#include "pipeline/survey.h"
#include "platform/system.h"

namespace galley {

Result<Inspection> InspectProject(const DiskPath& root, const PlatformName& platform,
                                  const std::function<Status(StepTable&)>& register_steps) {
  auto project = std::make_unique<Project>(
      ProjectSetup{root, root, platform, LastQuality(root, platform).value_or(Quality::kNormal)});
  GALLEY_TRY(register_steps(project->steps));
  ThreadPool pool(UsableCores() - 1);
  GALLEY_ASSIGN(Survey survey, LoadProject(*project, pool));
  for (const OwnedAsset& missing : project->cooked_files.Missing(project->manifest)) {
    SourceEntry* entry =
        project->registry.FindSource(VirtualPath::Trusted(std::string(missing.View().source)));
    if (entry != nullptr) project->registry.Invalidate(*entry);
  }
  if (project->manifest_needs_sync) {
    project->registry.ForEach([&](SourceEntry& entry) {
      if (entry.live_count > 0 && !project->manifest.Find(entry.id)) project->registry.Invalidate(entry);
    });
  }
  project->is_loaded = true;

  std::vector<VirtualPath> removed;
  removed.reserve(survey.removed.size());
  for (RemovedSource& source : survey.removed) removed.push_back(std::move(source.path));
  std::sort(removed.begin(), removed.end());
  return Inspection(std::move(project), std::move(removed));
}

void Inspection::ForEachAsset(const std::function<void(const ManifestAsset&)>& visit) const {
  owned_->manifest.ForEach(visit);
}

std::optional<ManifestAsset> Inspection::FindAsset(AssetId id) const {
  return owned_->manifest.Find(id);
}

Result<Bytes> Inspection::ReadStoredProduct(const Hash& product) const {
  GALLEY_ASSIGN(const auto store, Store::Open(StoreFolder(Root())));
  std::optional<Bytes> bytes = store->GetBlob(product);
  if (!bytes) return NotFound("its import is no longer in .galley", "run `galley reimport` on it");
  return *std::move(bytes);
}

Project& Project::Of(const Inspection& inspection) {
  return *inspection.owned_;
}

}  // namespace galley
