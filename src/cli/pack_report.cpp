#include "cli/pack_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/output.h"
#include "steps/setting_text.h"

namespace galley::cli {
namespace {

constexpr std::size_t kLargestShown = 10;

struct SizeRow {
  std::string_view name;
  std::size_t assets = 0;
  ByteSize cooked;
  ByteSize stored;
};

/// Largest first.
std::vector<SizeRow> SizesBy(const PackReport& report, std::string_view ManifestAsset::*key) {
  std::map<std::string_view, SizeRow> sums;
  for (const auto& [asset, stored, tiles] : report.assets) {
    SizeRow& row = sums[asset.*key];
    row = {asset.*key, row.assets + 1, row.cooked + asset.size, row.stored + stored};
  }
  std::vector<SizeRow> rows;
  rows.reserve(sums.size());
  for (const auto& [name, row] : sums) rows.push_back(row);
  std::ranges::stable_sort(rows, std::greater(), &SizeRow::stored);
  return rows;
}

Json RowsToJson(std::span<const SizeRow> rows) {
  Json array = Json::array();
  for (const SizeRow& row : rows)
    array.push_back({{"name", row.name},
                     {"assets", row.assets},
                     {"cooked_size", row.cooked.bytes},
                     {"stored_size", row.stored.bytes}});
  return array;
}

}  // namespace

void PrintPackReport(const PackReport& report, std::span<const RdoSaving> savings, Quality quality,
                     const CommonOptions& common) {
  const std::vector<SizeRow> kinds = SizesBy(report, &ManifestAsset::kind);
  const std::vector<SizeRow> assets = SizesBy(report, &ManifestAsset::name);
  ByteSize size;
  Json paks = Json::array();
  for (const PackReport::Pak& pak : report.paks) {
    size += pak.size;
    paks.push_back({{"name", pak.name}, {"assets", pak.assets}, {"size", pak.size.bytes}});
  }
  if (common.json) {
    Json estimates = Json::array();
    for (const RdoSaving& each : savings)
      estimates.push_back({{"rdo", each.level}, {"saved_size", each.saved.bytes}});
    return PrintJson({{"build", report.build.ToString()},
                      {"quality", ToString(quality)},
                      {"assets", report.assets.size()},
                      {"size", size.bytes},
                      {"paks", paks},
                      {"by_kind", RowsToJson(kinds)},
                      {"by_asset", RowsToJson(assets)},
                      {"rdo_estimates", estimates}});
  }
  PrintLine(fmt::format("packed {} into {}, cooked at quality {}: build {:.8}",
                        Counted(report.assets.size(), "asset"), SizeText(size), ToString(quality),
                        report.build.ToString()));
  for (const PackReport::Pak& pak : report.paks)
    PrintLine(fmt::format("{:>12}  {}: {}", SizeText(pak.size), pak.name, Counted(pak.assets, "asset")));
  PrintLine("by kind:");
  for (const SizeRow& row : kinds)
    PrintLine(fmt::format("{:>12}  {}: {}, {} as cooked", SizeText(row.stored), row.name,
                          Counted(row.assets, "asset"), SizeText(row.cooked)));
  PrintLine("largest:");
  for (const SizeRow& row : std::span(assets).first(std::min(assets.size(), kLargestShown)))
    PrintLine(fmt::format("{:>12}  {}", SizeText(row.stored), row.name));
  if (!savings.empty()) PrintLine("estimated from a sample, the setting rdo would save:");
  for (const RdoSaving& each : savings)
    PrintLine(fmt::format("{:>12}  rdo = {}: {}% of the build", SizeText(each.saved), each.level,
                          (100 * each.saved.bytes + size.bytes / 2) / size.bytes));
}

}  // namespace galley::cli
