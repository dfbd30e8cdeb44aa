#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/try.h"
#include "cli/pack_refusals.h"
#include "cli/pack_report.h"
#include "cli/pack_setup.h"
#include "pack/group_violations.h"
#include "pipeline/publish/manifest_file.h"

namespace galley::cli {
namespace {

constexpr std::size_t kMostRefusalsShown = 20;

ExitCode Refuse(std::vector<Diagnostic> refusals, const CommonOptions& common) {
  std::ranges::stable_sort(refusals, {}, &Diagnostic::path);
  for (const Diagnostic& each : std::span(refusals).first(std::min(refusals.size(), kMostRefusalsShown)))
    PrintDiagnostic(each);
  std::set<std::string_view> sources;
  for (const Diagnostic& each : refusals) sources.insert(each.path);
  PrintErrorLine("nothing was packed: " + Counted(sources.size(), "source") + " to put right");
  if (common.json) PrintJson({{"diagnostics", ToJson(refusals)}});
  return ExitCode::kFailed;
}

int RdoLevelIn(const Catalog& catalog, const ManifestAsset& asset) {
  const SourceRecord record = catalog.RecordOf(asset);
  const AssetRecord* own = reports::FindAssetRecord(record, asset.id);
  return own != nullptr ? static_cast<int>(own->SettledSettings().Get<std::int64_t>("rdo").value_or(0)) : 0;
}

class PackCommand final : public Command {
 public:
  CommandSpec Spec() override {
    return {"pack",
            "Write the last cook as paks, to ship",
            {{"-o,--output", "The folder for the paks", &output_, Argument::Need::kRequired},
             {"--root", "Ship only these assets, what they refer to, and what is kept", &roots_},
             {"--keep", "With --root, also ship the sources that match these globs", &keep_},
             {"--allow-placeholders", "Ship placeholders for missing textures instead of refusing",
              &allows_placeholders_},
             platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    const ProjectView& project = catalog.GetProject();
    const Result<MountedManifest> manifest = OpenManifest(project.GameData());
    if (!manifest)
      return Fail(common, "",
                  {manifest.GetError().code, "there is no cook to pack: " + manifest.GetError().message,
                   "run `galley cook`"});
    if (auto unfit = FindUnfitSources(catalog); !unfit.empty()) return Refuse(std::move(unfit), common);
    const Result<PackOptions> options = MakeOptions(catalog);
    if (!options) return Fail(common, "", options.GetError());
    const Result<std::vector<ShippedAsset>> shipped = SelectAssets(manifest->view, *options);
    if (!shipped) return Fail(common, "", shipped.GetError());
    if (auto refusals = FindRefusals(catalog, *shipped, *options); !refusals.empty())
      return Refuse(std::move(refusals), common);

    ThreadPool pool(common.Threads() - 1);
    const DiskPath folder(output_);
    const std::unique_ptr<PackCache> cache = OpenPackCache(catalog);
    const CookedAssets cooked = CookedAssetsOf(catalog, cache.get());
    const Result<PackReport> report = PackAssets(*shipped, cooked, *options, folder, pool);
    if (!report) return Fail(common, "", report.GetError());
    for (const Diagnostic& each : FindPlaceholders(catalog, *shipped, Severity::kWarning))
      PrintDiagnostic(each);
    for (const Diagnostic& each : FindEmptyGroups(catalog, *options)) PrintDiagnostic(each);
    for (const std::string& name : report->other_paks) {
      PrintDiagnostic({Severity::kWarning, (folder / name).Text(), 0,
                       "is no part of this build, and a game that mounts the folder tries to mount it too",
                       "remove it, unless that is what you want"});
    }
    const auto level_of = [&](const ManifestAsset& asset) { return RdoLevelIn(catalog, asset); };
    PrintPackReport(*report, EstimateRdoSavings(*report, cooked, level_of, pool), project.GetQuality(),
                    common);
    return ExitCode::kDone;
  }

 private:
  Result<PackOptions> MakeOptions(const Catalog& catalog) const {
    const PackConfig config = catalog.GetProject().Config()->pack;
    PackOptions options = PackOptionsOf(config);
    for (const std::string& root : roots_) {
      GALLEY_ASSIGN(const ManifestAsset asset, catalog.FindAsset(root));
      options.roots.push_back(asset.id);
    }
    std::vector<Glob> keep = config.keep;
    for (const std::string& pattern : keep_) keep.emplace_back(pattern);
    options.keeps = MatchingAnyOf(std::move(keep));
    return options;
  }

  std::vector<Diagnostic> FindRefusals(const Catalog& catalog, std::span<const ShippedAsset> shipped,
                                       const PackOptions& options) const {
    std::vector<Diagnostic> refusals = FindGroupViolations(shipped, options);
    std::ranges::move(FindInputsFromOtherGroups(catalog, shipped, options), std::back_inserter(refusals));
    if (!allows_placeholders_)
      std::ranges::move(FindPlaceholders(catalog, shipped, Severity::kError), std::back_inserter(refusals));
    return refusals;
  }

  std::string output_;
  std::vector<std::string> roots_;
  std::vector<std::string> keep_;
  bool allows_placeholders_ = false;
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakePack() {
  return std::make_unique<PackCommand>();
}

}  // namespace galley::cli
