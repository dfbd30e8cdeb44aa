#include "pipeline/publish/reconcile.h"

#include <algorithm>

namespace galley {
namespace {

constexpr std::string_view kManifestFact = "manifest";
constexpr std::string_view kQualityFact = "quality";

SourceRecord RecordFrom(std::vector<ManifestAsset> assets) {
  // A sub-asset's name is its main asset's, with more after it.
  std::stable_sort(assets.begin(), assets.end(),
                   [](const auto& a, const auto& b) { return a.name.size() < b.name.size(); });
  const ManifestAsset& main = assets.front();
  SourceRecord record{.path = std::string(main.source), .content = main.source_fingerprint};
  record.live = {std::string(main.name == main.source ? "" : main.name),
                 {main.aliases.begin(), main.aliases.end()},
                 main.source_fingerprint,
                 main.importer_version};
  for (const ManifestAsset& asset : assets) {
    const std::size_t prefix = std::min(asset.name.size(), main.name.size() + asset.kind.size() + 2);
    AssetRecord& adopted = record.live.assets.emplace_back();
    adopted.id = asset.id;
    adopted.kind = Kind(asset.kind);
    adopted.origin = asset.name.substr(prefix);
    adopted.cooked = {asset.output,
                      asset.size,
                      {},
                      {asset.slices.begin(), asset.slices.end()},
                      {asset.summary.begin(), asset.summary.end()}};
    adopted.inputs = asset.inputs;
    adopted.on_demand_count = asset.on_demand_count;
    adopted.dependencies.assign(asset.dependencies.begin(), asset.dependencies.end());
  }
  return record;
}

void AdoptFromManifest(Project& project) {
  std::map<std::string_view, std::vector<ManifestAsset>> by_source;
  project.manifest.ForEach([&](const ManifestAsset& asset) {
    if (asset.standing != Standing::kRetained) by_source[asset.source].push_back(asset);
  });
  for (auto& [source, assets] : by_source) {
    const VirtualPath path = VirtualPath::Trusted(std::string(source));
    if (project.registry.Find(path) != nullptr) continue;
    const SourceRecord record = RecordFrom(std::move(assets));
    if (project.registry.Find(record.live.assets.front().id) != nullptr) continue;
    SourceEntry& entry = project.registry.FindOrAdd(path);
    project.registry.SetId(entry, record.live.assets.front().id);
    project.registry.SetRecord(entry, record);
  }
}

bool ManifestMatchesRegistry(Project& project) {
  if (project.registry.IsDamaged() ||
      project.registry_file->Read(Table::kFacts, kManifestFact) != Pack(project.manifest.Digest()))
    return false;
  std::size_t live = 0;
  project.registry.ForEach([&](const SourceEntry& entry) { live += entry.live_count; });
  return live == project.manifest.OwnedCount();
}

void DropLiveVersion(Project& project, SourceEntry& entry) {
  SourceRecord record = project.registry.GetRecord(entry);
  RemoveLive(project.manifest_changes, std::exchange(record.live, {}));
  project.registry.SetRecord(entry, record);
}

}  // namespace

std::vector<Row> FactsOf(const Project& project) {
  return {{std::string(kManifestFact), Pack(project.manifest.Digest())},
          {std::string(kQualityFact), Pack(project.quality)}};
}

std::optional<Quality> LastQuality(const DiskPath& root, const PlatformName& platform) {
  const auto file = RegistryFile::Open(RegistryPath(root, platform), Access::kReadOnly);
  const std::optional<Bytes> fact = file ? (*file)->Read(Table::kFacts, kQualityFact) : std::nullopt;
  return fact ? Unpack<Quality>(*fact) : std::nullopt;
}

void LoadLastRun(Project& project) {
  project.manifest.Load();
  const std::size_t expected = project.manifest.SizeHint();
  RegistryFile& file = *project.registry_file;
  project.registry.Load(file, expected);
  const bool files_are_intact = project.files.Load(file, expected);
  const bool outputs_are_intact = project.cooked_files.Load(file, expected);
  if (!files_are_intact || !outputs_are_intact) project.registry.SetDamaged(true);
  project.manifest_needs_sync = !ManifestMatchesRegistry(project);
  if (project.manifest_needs_sync) return AdoptFromManifest(project);
  // The other threads are still scanning, so this pass costs less now than after the survey, when they are
  // idle.
  (void)project.cooked_files.Missing(project.manifest);
}

std::vector<VirtualPath> SyncManifest(Project& project) {
  project.AssertLocked();
  assert(project.manifest_mutex.IsHeldByThisThread());
  ManifestChanges changes = std::exchange(project.manifest_changes, {});
  std::unordered_set<AssetId> live;
  std::vector<SourceEntry*> entries;
  std::vector<VirtualPath> stale;
  project.registry.ForEach([&](SourceEntry& entry) {
    if (entry.importer == nullptr || !entry.has_record) return;
    const SourceRecord record = project.registry.GetRecord(entry);
    if (!entry.has_record) stale.push_back(*entry.path);
    PutLive(changes, *entry.path, record, entry.failed ? Standing::kLastGood : Standing::kCurrent);
    for (const AssetRecord& asset : record.live.assets) live.insert(asset.id);
    if (entry.has_edges) entries.push_back(&entry);
  });
  project.manifest.Apply(std::move(changes));

  ManifestChanges removals;
  project.manifest.ForEach([&](const ManifestAsset& asset) {
    if (!live.contains(asset.id)) removals.emplace_back(asset.id);
  });
  project.manifest.Apply(std::move(removals));

  // A placeholder or a retained asset has no record, so it cannot be put back from here. Its users cook
  // again.
  for (SourceEntry* entry : entries) {
    const auto is_there = [&](AssetId id) { return project.manifest.Find(id).has_value(); };
    const auto is_whole = [&](const AssetRecord& asset) {
      return std::all_of(asset.dependencies.begin(), asset.dependencies.end(), is_there);
    };
    const std::vector<AssetRecord> assets = project.registry.GetRecord(*entry).live.assets;
    if (std::all_of(assets.begin(), assets.end(), is_whole)) continue;
    if (entry->failed) DropLiveVersion(project, *entry);
    project.registry.Invalidate(*entry);
    stale.push_back(*entry->path);
  }
  project.manifest_needs_sync = false;
  return stale;
}

std::vector<VirtualPath> MendMissingOutputs(Project& project, Store& store) {
  project.AssertLocked();
  assert(project.manifest_mutex.IsHeldByThisThread());
  std::vector<VirtualPath> stale;
  const auto spoil = [&](const ManifestAsset& asset) {
    SourceEntry* entry = project.registry.FindSource(VirtualPath::Trusted(std::string(asset.source)));
    if (entry == nullptr || asset.standing == Standing::kRetained) return;
    if (asset.standing == Standing::kLastGood) DropLiveVersion(project, *entry);
    project.registry.Invalidate(*entry);
    stale.push_back(*entry->path);
  };
  std::unordered_set<AssetId> lost;
  for (const OwnedAsset& missing : project.cooked_files.Missing(project.manifest)) {
    const ManifestAsset asset = missing.View();
    const auto stored = asset.standing != Standing::kCurrent ? store.GetBlob(asset.output) : std::nullopt;
    if (stored && project.cooked_files.Put(asset.output, *stored)) continue;
    if (asset.standing == Standing::kRetained) lost.insert(asset.id);
    spoil(asset);
  }
  if (lost.empty()) return stale;
  project.manifest.ForEach([&](const ManifestAsset& asset) {
    if (std::any_of(asset.dependencies.begin(), asset.dependencies.end(),
                    [&](AssetId id) { return lost.contains(id); }))
      spoil(asset);
  });
  return stale;
}

std::vector<VirtualPath> ReconcileOutputs(Project& project, Store& store) {
  std::vector<VirtualPath> stale =
      project.manifest_needs_sync ? SyncManifest(project) : std::vector<VirtualPath>();
  project.manifest.Apply(std::exchange(project.manifest_changes, {}));
  for (VirtualPath& path : MendMissingOutputs(project, store)) stale.push_back(std::move(path));
  return stale;
}

}  // namespace galley
