#include <algorithm>
#include <map>
#include <string>
#include <tuple>

#include "base/byte_io.h"
#include "formats/manifest.h"

namespace galley {
namespace {

std::uint32_t CountOf(const auto& table) {
  return static_cast<std::uint32_t>(table.size());
}

ManifestRun AppendRun(auto& table, const auto& items) {
  const ManifestRun run{CountOf(table), CountOf(items)};
  table.insert(table.end(), items.begin(), items.end());
  return run;
}

struct Tables {
  std::vector<ManifestRow> rows;
  std::vector<ManifestName> names;
  std::vector<ManifestSlice> slices;
  std::vector<AssetName> aliases;
  std::vector<AssetId> dependencies;
  std::vector<ManifestNote> notes;
  std::string text;
  std::map<std::string_view, ManifestRun> kinds;

  void Add(const ManifestAsset& asset) {
    // A retained asset has given up its name, which a new source may have taken.
    if (asset.standing != Standing::kRetained) {
      names.push_back({AssetName::Of(asset.name), rows.size()});
      for (const AssetName alias : asset.aliases) names.push_back({alias, rows.size()});
    }
    const auto [kind, is_new_kind] = kinds.try_emplace(asset.kind);
    if (is_new_kind) kind->second = AppendRun(text, asset.kind);
    const ManifestRun name = AppendRun(text, asset.name);
    const bool named_by_path = asset.name.starts_with(asset.source);
    rows.push_back({.id = asset.id,
                    .source_fingerprint = asset.source_fingerprint,
                    .output = asset.output,
                    .size = asset.size.bytes,
                    .name = name,
                    .kind = kind->second,
                    .source = named_by_path ? ManifestRun{name.first, CountOf(asset.source)}
                                            : AppendRun(text, asset.source),
                    .aliases = AppendRun(aliases, asset.aliases),
                    .dependencies = AppendRun(dependencies, asset.dependencies),
                    .slices = AppendRun(slices, asset.slices),
                    .inputs = asset.inputs,
                    .importer_version = asset.importer_version,
                    .standing = asset.standing,
                    .on_demand_count = asset.on_demand_count});
    if (asset.summary.empty() && asset.failure.empty()) return;
    notes.push_back({AppendRun(text, AsText(asset.summary)), AppendRun(text, asset.failure)});
    rows.back().note = CountOf(notes);
  }

  // A last good version can share its name with a current asset. The current one comes first, and is found.
  void SortNames() {
    std::sort(names.begin(), names.end(), [&](const ManifestName& a, const ManifestName& b) {
      if (a.name != b.name) return a.name < b.name;
      return std::tie(rows[a.row].standing, a.row) < std::tie(rows[b.row].standing, b.row);
    });
  }
};

}  // namespace

Bytes WriteManifest(std::vector<ManifestAsset> assets, std::vector<AssetId> removals, const Hash& base) {
  const auto by_id = [](const ManifestAsset& a, const ManifestAsset& b) { return a.id < b.id; };
  if (!std::is_sorted(assets.begin(), assets.end(), by_id)) std::sort(assets.begin(), assets.end(), by_id);
  std::sort(removals.begin(), removals.end());
  Tables tables;
  tables.rows.reserve(assets.size());
  for (const ManifestAsset& asset : assets) tables.Add(asset);
  tables.SortNames();

  ManifestHeader header{.base = base,
                        .asset_count = CountOf(tables.rows),
                        .name_count = CountOf(tables.names),
                        .alias_count = CountOf(tables.aliases),
                        .dependency_count = CountOf(tables.dependencies),
                        .removal_count = CountOf(removals),
                        .text_size = CountOf(tables.text),
                        .slice_count = CountOf(tables.slices),
                        .note_count = CountOf(tables.notes)};
  const std::array parts = {BytesOf(tables.rows),    BytesOf(tables.names),        BytesOf(tables.slices),
                            BytesOf(tables.aliases), BytesOf(tables.dependencies), BytesOf(removals),
                            BytesOf(tables.notes),   AsBytes(tables.text)};
  std::size_t size = sizeof(header);
  for (const ByteSpan part : parts) size += part.size();
  ByteWriter writer;
  writer.Reserve(size);
  writer.Write(header);
  for (const ByteSpan part : parts) writer.Append(part);
  header.checksum = Hash::Of(writer.View().subspan(kManifestChecksumEnd));
  writer.Overwrite(0, header);
  return writer.Take();
}

}  // namespace galley
