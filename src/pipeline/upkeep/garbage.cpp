#include "pipeline/upkeep/garbage.h"

#include "base/try.h"
#include "pipeline/jobs/import_cache.h"
#include "pipeline/project_folders.h"
#include "pipeline/publish/manifest_file.h"
#include "pipeline/registry/registry_file.h"
#include "pipeline/writer_lock.h"

namespace galley {
namespace {

/// Adds the cooked files of every platform that has a manifest, even one whose registry has been lost.
void AddPublished(const DiskPath& root, std::unordered_set<Hash>& needed) {
  const auto folders = ListFolder(root / kOutputFolder);
  for (std::size_t i = 0; folders && i < (*folders)->Count(); ++i) {
    const auto manifest = OpenManifest(*MountFolder(root / kOutputFolder / (*folders)->Name(i)));
    if (manifest) manifest->view.ForEach([&](const ManifestAsset& asset) { needed.insert(asset.output); });
  }
}

/// Adds the results of all the jobs behind the live versions in one platform's registry.
Status AddRecorded(const DiskPath& registry, std::unordered_set<Hash>& needed) {
  GALLEY_ASSIGN(const auto file, RegistryFile::Open(registry, Access::kReadOnly));
  // A damaged record protects nothing. Its source is cooked again in any case.
  file->ReadAll(Table::kRecords, [&](ByteSpan path, ByteSpan packed) {
    const std::optional<SourceRecord> record = Unpack<SourceRecord>(packed);
    if (!record || record->live.assets.empty()) return true;
    const std::string extension = VirtualPath::Trusted(std::string(AsText(path))).Extension();
    needed.insert({record->import_job.key, ImportBaseKey(record->import_job, extension, record->content)});
    for (const AssetDraft& draft : record->import.assets) needed.insert(draft.product);
    for (const AssetRecord& asset : record->live.assets)
      needed.insert(
          {asset.job.key, KeyOfResult(asset.job.key, asset.cooked), asset.product, asset.cooked.output});
    return true;
  });
  return {};
}

}  // namespace

Result<TrimReport> CollectGarbage(const DiskPath& root, std::optional<ByteSize> limit) {
  GALLEY_ASSIGN(const auto lock, LockWholeProject(root));
  GALLEY_ASSIGN(const ProjectConfig config, ReadConfig(*MountFolder(root)));
  std::unordered_set<Hash> needed;
  AddPublished(root, needed);
  for (const std::string& platform : PlatformsWithStateFile(root, "registry-", ".db"))
    GALLEY_TRY(AddRecorded(root / kStateFolder / ("registry-" + platform + ".db"), needed));
  GALLEY_ASSIGN(const auto store, Store::Open(StoreFolder(root)));
  return store->Trim(limit.value_or(config.store_limit), needed);
}

}  // namespace galley
