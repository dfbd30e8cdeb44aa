#include "pipeline/publish/manifest_changes.h"

#include <algorithm>

#include "pipeline/registry/naming.h"

namespace galley {

std::string FailureOf(const SourceRecord& record) {
  const auto error = std::ranges::find(record.diagnostics, Severity::kError, &Diagnostic::severity);
  if (error == record.diagnostics.end()) return {};
  return error->path + (error->line > 0 ? ':' + std::to_string(error->line) : "") +
         ": error: " + error->message + (error->help.empty() ? "" : "\n  help: " + error->help);
}

void PutLive(ManifestChanges& changes, const VirtualPath& source, const SourceRecord& record,
             Standing standing) {
  const LiveVersion& live = record.live;
  const std::string failure = standing == Standing::kLastGood ? FailureOf(record) : "";
  for (const AssetRecord& asset : live.assets) {
    const std::string name = FullName(live.name.empty() ? source.Text() : live.name, asset);
    // An alias stands for the source's name, so it carries over to each sub-asset.
    const std::string suffix = FullName("", asset);
    std::vector<AssetName> aliases = live.aliases;
    for (AssetName& alias : aliases) alias = alias.Extended(suffix);
    changes.emplace_back(OwnedAsset({.id = asset.id,
                                     .name = name,
                                     .kind = asset.kind.Name(),
                                     .source = source.Text(),
                                     .source_fingerprint = live.content,
                                     .importer_version = live.importer_version,
                                     .output = asset.cooked.output,
                                     .size = asset.cooked.size,
                                     .standing = standing,
                                     .aliases = aliases,
                                     .dependencies = asset.dependencies,
                                     .slices = asset.cooked.slices,
                                     .inputs = asset.inputs,
                                     .on_demand_count = asset.on_demand_count,
                                     .summary = asset.cooked.summary,
                                     .failure = failure}));
  }
}

void RemoveLive(ManifestChanges& changes, const LiveVersion& live) {
  for (const AssetRecord& asset : live.assets) changes.emplace_back(asset.id);
}

}  // namespace galley
