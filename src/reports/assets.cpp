#include "reports/assets.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/try.h"
#include "kinds/builtin/modules.h"

namespace galley::reports {

std::unique_ptr<Exporter> MakeExporter(std::string_view kind) {
  for (KindModule& module : MakeBuiltinModules()) {
    if (module.cooker->Info().name == kind) return std::move(module.exporter);
  }
  return nullptr;
}

Result<Json> DescribeCooked(const ProjectView& project, std::string_view kind, const Hash& output,
                            std::span<const AssetId> dependencies) {
  const std::unique_ptr<Exporter> exporter = MakeExporter(kind);
  if (!exporter) return Json::object();
  GALLEY_ASSIGN(const Bytes cooked, project.ReadCooked(output));
  return exporter->Describe({cooked, dependencies});
}

const AssetRecord* FindAssetRecord(const SourceRecord& record, AssetId id) {
  const auto found = std::ranges::find(record.live.assets, id, &AssetRecord::id);
  return found == record.live.assets.end() ? nullptr : &*found;
}

Json DescribeSettings(const AssetRecord& asset) {
  Json settings = Json::object();
  for (const auto& setting : asset.job.settings.values)
    std::visit([&](const auto& value) { settings[setting.first] = value; }, setting.second);
  Json described = {{"settings", std::move(settings)}};
  if (!asset.reason.empty()) described["reason"] = asset.reason;
  return described;
}

}  // namespace galley::reports
