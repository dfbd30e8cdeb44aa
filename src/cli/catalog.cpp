#include "cli/catalog.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "pipeline/files/spelling.h"

namespace galley::cli {

Result<Catalog> Catalog::Open(const CommonOptions& common, const PlatformOption& platform) {
  GALLEY_ASSIGN(const DiskPath root, FindProject(common));
  GALLEY_ASSIGN(const PlatformName name, platform.Get());
  GALLEY_ASSIGN(Inspection inspection, InspectProject(root, name, AddModules));
  return Catalog(std::move(inspection));
}

std::vector<ManifestAsset> Catalog::Assets() const {
  std::vector<ManifestAsset> assets;
  GetProject().ForEachAsset([&](const ManifestAsset& asset) { assets.push_back(asset); });
  std::stable_sort(assets.begin(), assets.end(),
                   [](const auto& a, const auto& b) { return a.name < b.name; });
  return assets;
}

Result<ManifestAsset> Catalog::FindAsset(std::string_view text) const {
  const std::string name = Composed(text);
  const std::optional<AssetId> id = AssetId::Parse(name);
  const std::string path = VirtualPath::Parse(name).value_or(VirtualPath()).Text();
  // Lower is better. Of a source's assets, the main one has the shortest name.
  const auto rank = [&](const ManifestAsset& asset) -> std::optional<std::size_t> {
    const bool is_retained = asset.standing == Standing::kRetained;
    if (asset.id == id || (asset.name == name && !is_retained)) return 0;
    if (!is_retained && asset.source == path) return asset.name.size();
    if (asset.name == name || std::count(asset.aliases.begin(), asset.aliases.end(), AssetName::Of(name)) > 0)
      return SIZE_MAX;
    return std::nullopt;
  };
  std::optional<ManifestAsset> best;
  GetProject().ForEachAsset([&](const ManifestAsset& asset) {
    if (rank(asset) && (!best || rank(asset) < rank(*best))) best = asset;
  });
  if (best) return *best;

  if (const std::optional<SourceSnapshot> source = inspection_.ReadSource(VirtualPath::Trusted(path))) {
    const std::vector<Diagnostic>& errors = source->record.diagnostics;
    if (!source->has_failed || errors.empty())
      return NotFound(path + " has not been cooked yet", "run `galley cook`");
    return NotFound(path + " has never cooked: " + errors.front().message, errors.front().help);
  }
  std::vector<std::string> names;
  GetProject().ForEachAsset([&](const ManifestAsset& asset) { names.emplace_back(asset.name); });
  if (names.empty())
    return NotFound("nothing has been cooked in " + GetProject().Root().Text(),
                    "run `galley cook`, or name the project with -C");
  return NotFound("no asset is called \"" + name + "\"; did you mean \"" + Nearest(name, names) + "\"?",
                  "`galley list` shows them all");
}

Result<SourceStatus> Catalog::FindSource(std::string_view text) const {
  if (auto source = inspection_.FindSource(VirtualPath::Parse(Composed(text)).value_or(VirtualPath())))
    return *source;
  if (auto source = inspection_.FindSource(AssetId::Parse(text).value_or(AssetId{}))) return *source;
  GALLEY_ASSIGN(const ManifestAsset asset, FindAsset(text));
  if (auto source = SourceOf(asset)) return *source;
  return NotFound(std::string(asset.name) +
                  (asset.source.empty() ? " is built in, and has no source" : "'s source is gone"));
}

std::optional<SourceStatus> Catalog::SourceOf(const ManifestAsset& asset) const {
  if (asset.standing == Standing::kRetained) return std::nullopt;
  return inspection_.FindSource(VirtualPath::Trusted(std::string(asset.source)));
}

SourceRecord Catalog::RecordOf(const ManifestAsset& asset) const {
  const std::optional<SourceStatus> source = SourceOf(asset);
  return source ? inspection_.RecordOf(source->path) : SourceRecord();
}

AssetState Catalog::StateOf(const ManifestAsset& asset) const {
  if (asset.standing == Standing::kLastGood) return AssetState::kFailed;
  if (const std::optional<SourceStatus> source = SourceOf(asset)) return source->state;
  // An editor may have cooked it with an importer that this program lacks.
  const bool source_is_gone = !inspection_.SizeOfFile(VirtualPath::Trusted(std::string(asset.source)));
  return source_is_gone && !asset.source.empty() ? AssetState::kStale : AssetState::kLoaded;
}

Json Catalog::ToJson(const ManifestAsset& asset) const {
  Json dependencies = Json::array();
  for (const AssetId id : asset.dependencies) dependencies.push_back(id.ToString());
  return {{"id", asset.id.ToString()},
          {"name", asset.name},
          {"kind", asset.kind},
          {"source", asset.source},
          {"state", ToString(StateOf(asset))},
          {"hash", asset.output.ToString()},
          {"size", asset.size.bytes},
          {"dependencies", std::move(dependencies)}};
}

Result<Bytes> Catalog::ReadCooked(const ManifestAsset& asset) const {
  return inspection_.ReadCooked(asset.output);
}

}  // namespace galley::cli
