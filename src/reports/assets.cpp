#include "reports/assets.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/try.h"
#include "pipeline/query/settled_reasons.h"

namespace galley::reports {

Result<Json> DescribeCooked(const ProjectView& project, std::string_view kind, const Hash& output,
                            std::span<const AssetId> dependencies) {
  const Exporter* exporter = project.Steps().ExporterFor(Kind(kind));
  if (exporter == nullptr) return Json::object();
  GALLEY_ASSIGN(const Bytes cooked, project.ReadCooked(output));
  return exporter->Describe({cooked, dependencies});
}

const AssetRecord* FindAssetRecord(const SourceRecord& record, AssetId id) {
  const auto found = std::ranges::find(record.live.assets, id, &AssetRecord::id);
  return found == record.live.assets.end() ? nullptr : &*found;
}

Json DescribeSettings(const AssetRecord& asset) {
  Json settings = Json::object();
  const Settings settled = asset.SettledSettings();
  for (const auto& setting : settled.values)
    std::visit([&](const auto& value) { settings[setting.first] = value; }, setting.second);
  Json described = {{"settings", std::move(settings)}};
  if (!asset.reason.empty()) described["reason"] = SettledReason(asset);
  return described;
}

Json DescribeEffectiveSettings(std::span<const EffectiveSetting> settings) {
  Json described = Json::object();
  for (const EffectiveSetting& setting : settings) {
    Json& each = described[setting.name];
    if (setting.value) std::visit([&](const auto& value) { each["value"] = value; }, *setting.value);
    if (!setting.default_text.empty()) each["default"] = setting.default_text;
    each["from"] = setting.origin;
    if (!setting.has_effect) each["has_effect"] = false;
    if (!setting.help.empty()) each["help"] = setting.help;
  }
  return described;
}

}  // namespace galley::reports
