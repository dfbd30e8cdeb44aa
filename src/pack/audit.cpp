#include "pack/audit.h"

#include <unordered_map>

#include "runtime/content_reader.h"

namespace galley {
namespace {

Diagnostic FaultIn(const Layer& layer, const Error& error) {
  return {Severity::kError, layer.path, 0, error.message, error.help};
}

void AuditContents(const LayerStack& paks, const Layer& layer,
                   const std::unordered_map<Hash, std::string_view>& names, ThreadPool& pool,
                   std::vector<Diagnostic>& faults) {
  if (const Status tables = layer.pak->CheckTables(); !tables)
    faults.push_back(FaultIn(layer, tables.GetError()));
  std::vector<Status> outcomes(layer.pak->ContentCount());
  pool.ParallelFor(outcomes.size(), [&](std::size_t i) {
    if (const Result<Bytes> bytes = runtime::ReadContent(paks, {layer.pak->ContentAt(i), &layer}); !bytes)
      outcomes[i] = bytes.GetError();
  });
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i]) continue;
    const auto name = names.find(layer.pak->ContentAt(i).output);
    faults.push_back(FaultIn(
        layer, Within(name != names.end() ? std::string(name->second) : "an asset that is no longer listed",
                      outcomes[i].GetError())));
  }
}

Status AuditAsset(const LayerStack& paks, const ListedAsset& listed) {
  const ManifestAsset& asset = listed.asset;
  const std::optional<FoundContent> found = paks.FindContent(listed);
  if (!found)
    return NotFound("none of these paks has its bytes", "name every pak of the build, the main ones first");
  if (!found->content.Fits(asset)) return DamagedChunk();
  for (std::size_t slot = 0; slot < asset.dependencies.size(); ++slot) {
    const AssetId id = asset.dependencies[slot];
    const bool is_on_demand = slot >= asset.LoadedCount();
    if (!paks.Find(id) && !(is_on_demand && paks.FindAbsentGroup(id)))
      return NotFound("refers to " + id.ToString() + ", which none of these paks has",
                      "name every pak of the build, the main ones first");
  }
  return {};
}

}  // namespace

std::vector<Diagnostic> AuditPaks(const LayerStack& paks, ThreadPool& pool) {
  const std::vector<ListedAsset> assets = paks.Assets();
  std::unordered_map<Hash, std::string_view> names;
  for (const ListedAsset& each : assets) names.emplace(each.asset.output, each.asset.name);
  // A patch may build on a version that it has replaced.
  for (const Layer& layer : paks.Layers())
    layer.manifest.view.ForEach([&](const ManifestAsset& asset) { names.emplace(asset.output, asset.name); });
  std::vector<Diagnostic> faults;
  for (const Layer& layer : paks.Layers()) AuditContents(paks, layer, names, pool, faults);
  for (const ListedAsset& each : assets) {
    if (const Status checked = AuditAsset(paks, each); !checked)
      faults.push_back(FaultIn(*each.layer, Within(std::string(each.asset.name), checked.GetError())));
  }
  return faults;
}

}  // namespace galley
