#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/catalog.h"
#include "cli/shipping_facts.h"
#include "steps/setting_text.h"

namespace galley::cli {
namespace {

/// Returns a line for each setting, with the origins in a column.
std::vector<std::string> LinesOf(std::span<const EffectiveSetting> settings) {
  constexpr std::size_t kWidestColumn = 44;
  std::vector<std::string> lines;
  std::size_t width = 0;
  for (const EffectiveSetting& setting : settings) {
    std::string line =
        setting.name + (setting.value ? " = " + galley::ToString(*setting.value) : " is not set");
    if (line.size() <= kWidestColumn) width = std::max(width, line.size());
    lines.push_back(std::move(line));
  }
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const EffectiveSetting& setting = settings[index];
    std::string origin = setting.origin + (setting.default_text.empty() ? "" : ": " + setting.default_text);
    std::erase(origin, '`');
    lines[index] = fmt::format("{:{}}  # {}{}", lines[index], std::max<std::size_t>(width, 1), origin,
                               setting.has_effect ? "" : ", and it has no effect on this asset");
  }
  return lines;
}

class Info final : public Command {
 public:
  CommandSpec Spec() override {
    return {"info",
            "Show one asset in full",
            {{"ASSET", "An id, a name, or a source's path", &asset_, Argument::Need::kRequired},
             platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    const Result<ManifestAsset> asset = catalog.FindAsset(asset_);
    if (!asset) return Fail(common, "", asset.GetError());
    Json info = catalog.ToJson(*asset);
    const Result<Json> described =
        reports::DescribeCooked(catalog.GetProject(), asset->kind, asset->output, asset->dependencies);
    if (!described) return Fail(common, asset->name, described.GetError());
    for (const auto& [key, fact] : described->items()) info.emplace(key, Json(fact));
    info["source_fingerprint"] = asset->source_fingerprint.ToString();
    info["importer_version"] = asset->importer_version;
    if (const std::string preview = catalog.GetProject().PreviewPath(asset->output); !preview.empty())
      info["preview"] = preview;
    const SourceRecord record = catalog.RecordOf(*asset);
    const AssetRecord* own = reports::FindAssetRecord(record, asset->id);
    info.update(DescribeShipping(catalog, *asset, own, common.Threads()));
    if (own != nullptr) info.update(reports::DescribeSettings(*own));

    const std::vector<EffectiveSetting> settings =
        catalog.GetProject().SettingsOf(VirtualPath::Trusted(std::string(asset->source)), asset->id);

    if (common.json) {
      info["effective_settings"] = reports::DescribeEffectiveSettings(settings);
      info["diagnostics"] = ToJson(record.diagnostics);
      PrintJson(info);
      return ExitCode::kDone;
    }
    for (std::size_t slot = 0; slot < asset->dependencies.size(); ++slot) {
      const auto target = catalog.GetProject().FindAsset(asset->dependencies[slot]);
      if (target) info["dependencies"][slot] = target->id.ToString().append("  ").append(target->name);
    }
    info.erase("settings");
    if (!settings.empty()) info["settings"] = LinesOf(settings);
    PrintProperties(info);
    for (const Diagnostic& diagnostic : record.diagnostics) PrintDiagnostic(diagnostic);
    return ExitCode::kDone;
  }

 private:
  std::string asset_;
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakeInfo() {
  return std::make_unique<Info>();
}

}  // namespace galley::cli
