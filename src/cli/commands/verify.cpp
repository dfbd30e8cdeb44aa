#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/partial_cook.h"
#include "pack/audit.h"
#include "pipeline/project_folders.h"
#include "pipeline/upkeep/audit.h"
#include "platform/scratch_folder.h"
#include "runtime/pak_files.h"

namespace galley::cli {
namespace {

struct Findings {
  std::size_t assets = 0;
  std::vector<Diagnostic> faults;
  std::vector<Diagnostic> warnings;
};

/// A cook from nothing, outside the project.
Result<MountedManifest> TrialCook(const CoordinatorOptions& options, std::vector<Diagnostic>& errors) {
  GALLEY_ASSIGN(const auto scratch, ScratchFolder::Make());
  GALLEY_ASSIGN(const PartialCook cook,
                CookSome(options, std::nullopt, Effort::kAsNeeded, {scratch->Path()}));
  for (const Diagnostic& each : cook.Diagnostics()) {
    if (each.severity == Severity::kError && std::ranges::count(errors, each) == 0) errors.push_back(each);
  }
  GALLEY_ASSIGN(const PlatformName platform, PlatformName::Of(options));
  return OpenManifest(*MountFolder(GameDataFolder(scratch->Path(), platform)));
}

Status CheckDeterminism(const Catalog& catalog, const CommonOptions& common,
                        const OverlaidManifest& published, Findings& findings) {
  CoordinatorOptions options = OptionsOf(catalog.GetProject(), common);
  options.threads = common.Threads();
  GALLEY_ASSIGN(const MountedManifest first, TrialCook(options, findings.faults));
  options.threads = options.threads == 1 ? 2 : options.threads - 1;
  GALLEY_ASSIGN(const MountedManifest second, TrialCook(options, findings.faults));
  findings.assets = first.view.base.Count();

  const auto report = [&](const ManifestAsset& asset, std::string message, std::string help) {
    const auto is_same = [&](const Diagnostic& known) { return known.path == asset.name; };
    if (std::ranges::none_of(findings.faults, is_same))
      findings.faults.push_back(
          {Severity::kError, std::string(asset.name), 0, std::move(message), std::move(help)});
  };
  for (const auto& [a, b] : {std::pair(&first, &second), {&second, &first}}) {
    for (const ManifestAsset& asset : Differences(a->view, b->view))
      report(asset, "two cooks gave different results",
             "unless its source changed meanwhile, report this as a bug");
  }
  // Only a project that is up to date is meant to equal a clean cook.
  const auto needs_cook = [](const SourceStatus& source) { return source.is_stale || source.has_failed; };
  const bool is_current = catalog.GetProject().Removed().empty() &&
                          std::ranges::none_of(catalog.GetProject().Sources(), needs_cook);
  for (const ManifestAsset& asset :
       is_current ? Differences(published, first.view) : std::vector<ManifestAsset>())
    report(asset, "GameData differs from a clean cook",
           "run `galley reimport` on it, and report this as a bug");
  return {};
}

Findings CheckPaks(const std::vector<std::string>& paths, ThreadPool& pool) {
  Findings findings;
  LayerStack paks;
  for (const std::string& path : paths) {
    const runtime::MountErrors errors = runtime::MountPaks(DiskPath(path), paks);
    for (const Error& error : errors.refused)
      findings.faults.push_back({Severity::kError, "", 0, error.message, error.help});
  }
  // A later pak may bring an earlier one into use, so only what is unused at the end counts.
  for (const UnusedPak& unused : paks.Unused()) {
    const bool was_named = std::ranges::any_of(
        paths, [&](const std::string& path) { return DiskPath(path).Text() == unused.path; });
    if (unused.IsFault(was_named)) {
      findings.faults.push_back({Severity::kError, "", 0, unused.error.message, unused.error.help});
    } else {
      findings.warnings.push_back({Severity::kWarning, "", 0,
                                   unused.error.message + ", so it is not used or checked",
                                   unused.error.help});
    }
  }
  std::ranges::move(AuditPaks(paks, pool), std::back_inserter(findings.faults));
  findings.assets = paks.Assets().size();
  return findings;
}

class Verify final : public Command {
 public:
  CommandSpec Spec() override {
    return {
        "verify",
        "Check every hash and reference, in GameData or in paks",
        {{"PAK", "Paks, or folders of them. Later ones overlay earlier ones", &paks_},
         {"--determinism", "Also cook twice from nothing, outside the project, and compare", &determinism_},
         platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    ThreadPool pool(common.Threads() - 1);
    if (!paks_.empty() && determinism_) return Invalid("--determinism checks a project, not paks");
    if (!paks_.empty()) return Report(CheckPaks(paks_, pool), common);
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    const Mount& game_data = catalog.GetProject().GameData();
    const Result<MountedManifest> opened = OpenManifest(game_data);
    if (!opened && (!determinism_ || opened.GetError().code != ErrorCode::kNotFound))
      return Fail(common, "", {opened.GetError().code, opened.GetError().message, "run `galley cook`"});
    const OverlaidManifest manifest = opened ? opened->view : OverlaidManifest{};

    Findings findings{0, AuditCookedFiles(game_data, manifest, pool)};
    manifest.ForEach([&](const ManifestAsset& /*asset*/) { ++findings.assets; });
    if (determinism_) GALLEY_TRY(CheckDeterminism(catalog, common, manifest, findings));
    return Report(findings, common);
  }

 private:
  ExitCode Report(const Findings& findings, const CommonOptions& common) const {
    std::vector<Diagnostic> diagnostics = findings.faults;
    diagnostics.insert(diagnostics.end(), findings.warnings.begin(), findings.warnings.end());
    for (const Diagnostic& each : diagnostics) PrintDiagnostic(each);
    if (common.json) {
      PrintJson({{"assets", findings.assets},
                 {"failed", findings.faults.size()},
                 {"diagnostics", ToJson(diagnostics)}});
    } else {
      const std::string verdict = determinism_ ? "no faults, and two cooks agree" : "no faults";
      PrintLine(Counted(findings.assets, "asset") + ": " +
                (findings.faults.empty() ? verdict : Counted(findings.faults.size(), "fault")));
    }
    return findings.faults.empty() ? ExitCode::kDone : ExitCode::kFailed;
  }

  std::vector<std::string> paks_;
  bool determinism_ = false;
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakeVerify() {
  return std::make_unique<Verify>();
}

}  // namespace galley::cli
