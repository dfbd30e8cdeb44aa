#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/catalog.h"

namespace galley::cli {
namespace {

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
    info.update(*described);
    info["source_fingerprint"] = asset->source_fingerprint.ToString();
    info["importer_version"] = asset->importer_version;
    if (const std::string preview = catalog.GetProject().PreviewPath(asset->output); !preview.empty())
      info["preview"] = preview;
    const SourceRecord record = catalog.RecordOf(*asset);
    if (const AssetRecord* own = reports::FindAssetRecord(record, asset->id))
      info.update(reports::DescribeSettings(*own));

    if (common.json) {
      info["diagnostics"] = ToJson(record.diagnostics);
      PrintJson(info);
      return ExitCode::kDone;
    }
    for (std::size_t slot = 0; slot < asset->dependencies.size(); ++slot) {
      const auto target = catalog.GetProject().FindAsset(asset->dependencies[slot]);
      if (target) info["dependencies"][slot] = target->id.ToString().append("  ").append(target->name);
    }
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
