#include "pipeline/upkeep/garbage.h"

#include "base/try.h"
#include "pipeline/jobs/import_cache.h"
#include "pipeline/project.h"
#include "pipeline/writer_lock.h"

namespace galley {
namespace {

void AddNeeded(Project& project, std::unordered_set<Hash>& needed) {
  project.manifest.ForEach([&](const ManifestAsset& asset) { needed.insert(asset.output); });
  project.registry.ForEach([&](SourceEntry& entry) {
    const SourceRecord record = project.registry.GetRecord(entry);
    if (record.live.assets.empty()) return;
    needed.insert(record.import_job.key);
    needed.insert(ImportBaseKey(record.import_job, entry.path->Extension(), record.content));
    for (const AssetDraft& draft : record.import.assets) needed.insert(draft.product);
    for (const AssetRecord& asset : record.live.assets) needed.insert({asset.job.key, asset.product});
  });
}

}  // namespace

Result<TrimReport> CollectGarbage(const DiskPath& root, std::optional<ByteSize> limit,
                                  const std::function<Status(StepTable&)>& register_steps) {
  GALLEY_ASSIGN(const auto lock, LockProject(root));
  std::unordered_set<Hash> needed;
  for (const Platform platform : {Platform::kDesktop, Platform::kMobile}) {
    GALLEY_ASSIGN(const Inspection inspection, InspectProject(root, platform, register_steps));
    AddNeeded(Project::Of(inspection), needed);
    limit = limit.value_or(inspection.Config()->store_limit);
  }
  GALLEY_ASSIGN(const auto store, Store::Open(StoreFolder(root)));
  return store->Trim(*limit, needed);
}

}  // namespace galley
