#include "pack/audit.h"

#include <unordered_map>

namespace galley {
namespace {

Diagnostic FaultIn(const Layer& layer, const Error& error) {
  return {Severity::kError, layer.path, 0, error.message, error.help};
}

void AuditContents(const Layer& layer, const std::unordered_map<Hash, std::string_view>& names,
                   ThreadPool& pool, std::vector<Diagnostic>& faults) {
  if (const Status tables = layer.pak->CheckTables(); !tables)
    faults.push_back(FaultIn(layer, tables.GetError()));
  std::vector<Status> outcomes(layer.pak->ContentCount());
  pool.ParallelFor(outcomes.size(), [&](std::size_t i) {
    thread_local ChunkDecoder decoder;
    if (const Result<Bytes> bytes = decoder.Decode(layer.pak->ContentAt(i)); !bytes)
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

Status AuditAsset(const LayerStack& paks, const ManifestAsset& asset) {
  const std::optional<FoundContent> found = paks.FindContent(asset.output);
  if (!found)
    return NotFound("none of these paks has its bytes", "name every pak of the build, the main ones first");
  if (!found->content.Fits(asset)) return DamagedChunk();
  for (const AssetId id : asset.dependencies) {
    if (!paks.Find(id))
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
  std::vector<Diagnostic> faults;
  for (const Layer& layer : paks.Layers()) AuditContents(layer, names, pool, faults);
  for (const auto& [asset, layer] : assets) {
    if (const Status sound = AuditAsset(paks, asset); !sound)
      faults.push_back(FaultIn(*layer, Within(std::string(asset.name), sound.GetError())));
  }
  return faults;
}

}  // namespace galley
