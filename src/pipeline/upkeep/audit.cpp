#include "pipeline/upkeep/audit.h"

#include <algorithm>

namespace galley {
namespace {

std::vector<ManifestAsset> SortedAssets(const OverlaidManifest& manifest) {
  std::vector<ManifestAsset> assets;
  manifest.ForEach([&](const ManifestAsset& asset) { assets.push_back(asset); });
  std::sort(assets.begin(), assets.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  return assets;
}

std::optional<std::string> FindFault(const Mount& game_data, const OverlaidManifest& manifest,
                                     const ManifestAsset& asset) {
  const std::string name = asset.output.ToString();
  const Result<FileContent> file = game_data.Read(VirtualPath::Trusted(name));
  if (!file && file.GetError().code != ErrorCode::kNotFound) return file.GetError().message;
  if (!file) return "its cooked file " + name + " is missing";
  if (file->bytes.size() != asset.size.bytes || Hash::Of(file->bytes) != asset.output)
    return "its cooked file " + name + " is damaged";
  for (const AssetId id : asset.dependencies) {
    if (!manifest.Find(id)) return "refers to " + id.ToString() + ", which is not in the manifest";
  }
  return std::nullopt;
}

}  // namespace

std::vector<Diagnostic> AuditCookedFiles(const Mount& game_data, const OverlaidManifest& manifest,
                                         ThreadPool& pool) {
  const std::vector<ManifestAsset> assets = SortedAssets(manifest);
  std::vector<std::optional<std::string>> faults(assets.size());
  pool.ParallelFor(assets.size(),
                   [&](std::size_t i) { faults[i] = FindFault(game_data, manifest, assets[i]); });

  std::vector<Diagnostic> diagnostics;
  for (std::size_t i = 0; i < assets.size(); ++i) {
    if (faults[i])
      diagnostics.push_back({Severity::kError, std::string(assets[i].name), 0, *faults[i],
                             "run `galley cook`, which puts it right"});
  }
  return diagnostics;
}

std::vector<ManifestAsset> Differences(const OverlaidManifest& a, const OverlaidManifest& b) {
  std::vector<ManifestAsset> assets = SortedAssets(a);
  std::erase_if(assets, [&](const ManifestAsset& asset) {
    const std::optional<ManifestAsset> other = b.Find(asset.id);
    return other && other->output == asset.output &&
           std::ranges::equal(other->dependencies, asset.dependencies);
  });
  return assets;
}

}  // namespace galley
