#include "pipeline/live_results.h"

#include <fmt/core.h>

#include <unordered_map>

#include "pipeline/jobs/import_cache.h"
#include "pipeline/project.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

/// Returns a source's `digest` with one more of its assets counted in. The order of the assets does not
/// matter. Together, an asset's inputs and the versions of the steps decide the keys of its import and its
/// cook.
ResultsDigest WithAsset(ResultsDigest digest, InputsDigest inputs, const Hash& output, const Hash& steps) {
  const std::array<std::uint64_t, 3> parts = {static_cast<std::uint64_t>(inputs), output.Short(),
                                              steps.Short()};
  const Hash asset = Hash::Of(BytesOf(std::span<const std::uint64_t>(parts)));
  return ResultsDigest{static_cast<std::uint64_t>(digest) + asset.Short()};
}

Hash VersionOfJobKeys(const Project& project) {
  return HashOfPacked(kRecordVersion, project.steps.Identity());
}

std::vector<JobResult> SharedResultsOf(const Project& project, const SourceEntry& entry,
                                       const SourceRecord& record) {
  std::vector<JobResult> shared;
  const bool is_import_shared = IsImportShared(project, entry);
  if (is_import_shared && !record.import_job.key.IsZero()) {
    const Hash base_key = ImportBaseKey(record.import_job, entry.path->Extension(), record.content);
    shared.push_back(JobResult::OfImport(base_key, record.import_job.key));
  }
  std::unordered_map<Hash, ByteSize> memory_by_product;
  for (const AssetDraft& draft : record.import.assets) memory_by_product[draft.product] = draft.cook_memory;
  for (const AssetRecord& asset : record.live.assets) {
    // The last good version of a broken source may be of products that its latest import no longer gives.
    const auto memory = memory_by_product.find(asset.product);
    const Registered<Cooker>* cooker = project.steps.CookerFor(asset.kind);
    if (memory == memory_by_product.end() || cooker == nullptr) continue;
    if (IsCookShared(*cooker->step, memory->second, is_import_shared && asset.product != record.live.content))
      shared.push_back(JobResult::OfCook(asset.job.key, asset.cooked));
  }
  return shared;
}

}  // namespace

bool IsImportShared(const Project& project, const SourceEntry& entry) {
  return !entry.importer->step->IsQuick(entry.path->Extension(), project.files.Facts(*entry.path).size);
}

bool IsCookShared(const Cooker& cooker, ByteSize memory, bool is_product_of_shared_import) {
  return is_product_of_shared_import || !cooker.IsQuick(memory);
}

DiskPath LiveResults::LedgerPath(std::string_view cache_location) const {
  return project_.work_root / kStateFolder / "caches" /
         fmt::format("{}-{}", ToString(project_.platform), Hash::Of(cache_location).ToString());
}

Hash LiveResults::Version() const {
  const std::lock_guard lock(project_.manifest_mutex);
  return HashOfPacked(project_.manifest.Digest(), VersionOfJobKeys(project_));
}

std::vector<PublishedSource> LiveResults::Sources() const {
  const Hash steps = VersionOfJobKeys(project_);
  const std::lock_guard lock(project_.manifest_mutex);
  std::vector<PublishedSource> sources;
  std::unordered_map<std::string_view, std::size_t> places;
  places.reserve(project_.manifest.SizeHint());
  project_.manifest.ForEach([&](const ManifestAsset& asset) {
    if (asset.standing == Standing::kRetained) return;
    const auto [place, is_new] = places.try_emplace(asset.source, sources.size());
    if (is_new) sources.push_back({VirtualPath::Trusted(std::string(asset.source))});
    ResultsDigest& digest = sources[place->second].digest;
    digest = WithAsset(digest, asset.inputs, asset.output, steps);
  });
  return sources;
}

std::optional<SourceResults> LiveResults::ResultsOf(const VirtualPath& source) const {
  const Hash steps = VersionOfJobKeys(project_);
  ProjectLock lock(project_.mutex);
  const SourceEntry* entry = project_.registry.FindSource(source);
  if (entry == nullptr || entry->stale) return std::nullopt;
  SourceEntry copy = *entry;
  copy.path = &source;
  const SourceRecord record = project_.UnlockAndReadRecord(*entry, lock);
  SourceResults results{.shared = SharedResultsOf(project_, copy, record)};
  for (const AssetRecord& asset : record.live.assets)
    results.digest = WithAsset(results.digest, asset.inputs, asset.cooked.output, steps);
  return results;
}

std::optional<Bytes> LiveResults::ReadCookedFile(const Hash& output) const {
  Result<Bytes> cooked = ReadCooked(project_, output);
  return cooked ? std::optional(*std::move(cooked)) : std::nullopt;
}

}  // namespace galley
