#include "dashboard/asset_details.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "dashboard/listings.h"
#include "reports/assets.h"

namespace galley::dashboard {
namespace {

constexpr std::size_t kMostLinks = 100;

reports::Json ListLinks(const AssetIndex& index, const std::vector<const IndexedAsset*>& assets) {
  reports::Json shown = reports::Json::array();
  for (std::size_t i = 0; i < std::min(assets.size(), kMostLinks); ++i)
    shown.push_back(DescribeTile(index, *assets[i]));
  return {{"count", assets.size()}, {"assets", std::move(shown)}};
}

}  // namespace

reports::Json DescribeAsset(const ProjectView& project, const VirtualPath& path, const SourceSnapshot& source,
                            AssetId id) {
  const SourceRecord& record = source.record;
  reports::Json described = {{"source", path.Text()},
                             {"state", reports::ToString(source.state)},
                             {"source_size", project.SizeOfFile(path).value_or(ByteSize()).bytes},
                             {"diagnostics", reports::ToJson(record.diagnostics)},
                             {"readers", project.ReadersOf(path)}};
  described.update(reports::DescribeHistory(project, path, record));
  const AssetRecord* asset = reports::FindAssetRecord(record, id);
  if (asset == nullptr) asset = reports::FindAssetRecord(record, source.id);
  if (asset == nullptr) return described;

  described.update(reports::DescribeSettings(*asset));
  described["version"] = asset->job.key.ToString();
  const Result<reports::Json> facts =
      reports::DescribeCooked(project, asset->kind.Name(), asset->cooked.output, asset->dependencies);
  if (facts) described["facts"] = *facts;
  const Exporter* exporter = project.Steps().ExporterFor(asset->kind);
  described["can_compare"] = exporter != nullptr && exporter->CanCompare();
  return described;
}

reports::Json DescribeLinks(const AssetIndex& index, std::string_view source, AssetId id) {
  const auto found = index.GetSources().find(source);
  if (found == index.GetSources().end()) return nullptr;
  const std::vector<IndexedAsset>& assets = found->second.assets;
  const auto named = std::ranges::find(assets, id, &IndexedAsset::id);
  const IndexedAsset& asset = named == assets.end() ? assets.front() : *named;

  std::vector<const IndexedAsset*> uses;
  std::unordered_set<AssetId> seen;
  std::size_t built_in = 0;
  for (const AssetId dependency : asset.dependencies) {
    if (!seen.insert(dependency).second) continue;
    const IndexedAsset* used = index.Find(dependency);
    used != nullptr ? uses.push_back(used) : (void)++built_in;
  }
  const std::vector<const IndexedAsset*> users = FindUsers(index, asset);
  for (const IndexedAsset* user : users) seen.insert(user->id);
  std::vector<const IndexedAsset*> parts;
  for (const IndexedAsset& part : assets) {
    if (&part != &asset && !seen.contains(part.id)) parts.push_back(&part);
  }
  return {{"tile", DescribeTile(index, asset)},
          {"uses", ListLinks(index, uses)},
          {"built_in", index.Backlog() == 0 ? built_in : 0},
          {"used_by", ListLinks(index, users)},
          {"parts", ListLinks(index, parts)}};
}

}  // namespace galley::dashboard
