#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/catalog.h"
#include "cli/pack_report.h"

namespace galley::cli {
namespace {

constexpr std::size_t kMostRefusalsShown = 20;

/// Why the last cook is not fit to ship.
std::vector<Diagnostic> FindRefusals(const Catalog& catalog) {
  std::vector<Diagnostic> refusals;
  catalog.GetProject().registry.ForEach([&](const SourceEntry& entry) {
    if (entry.importer == nullptr || (!entry.stale && !entry.failed)) return;
    refusals.push_back(
        {Severity::kError, entry.path->Text(), 0,
         entry.stale ? "is stale, so it cannot be packed" : "failed to cook, so it cannot be packed",
         entry.stale ? "run `galley cook`" : "`galley status` says why"});
  });
  for (const RemovedSource& source : catalog.Removed())
    refusals.push_back(
        {Severity::kError, source.path.Text(), 0, "was removed since the last cook", "run `galley cook`"});
  // An editor may have cooked sources that this program has no importer for.
  for (const ManifestAsset& asset : catalog.Assets()) {
    if (asset.standing == Standing::kLastGood && catalog.SourceOf(asset) == nullptr)
      refusals.push_back(
          {Severity::kError, std::string(asset.name), 0, "failed to cook, so it cannot be packed"});
  }
  std::ranges::stable_sort(refusals, {}, &Diagnostic::path);
  return refusals;
}

ExitCode Refuse(const std::vector<Diagnostic>& refusals, const CommonOptions& common) {
  for (const Diagnostic& each : std::span(refusals).first(std::min(refusals.size(), kMostRefusalsShown)))
    PrintDiagnostic(each);
  PrintErrorLine("nothing was packed: " + Counted(refusals.size(), "source") + " to put right");
  if (common.json) PrintJson({{"diagnostics", ToJson(refusals)}});
  return ExitCode::kFailed;
}

AssetFilter FromSources(std::vector<Glob> globs) {
  return [globs = std::move(globs)](const ManifestAsset& asset) {
    const VirtualPath source = VirtualPath::Trusted(std::string(asset.source));
    return !source.IsRoot() &&
           std::ranges::any_of(globs, [&](const Glob& glob) { return glob.Matches(source); });
  };
}

class PackCommand final : public Command {
 public:
  CommandSpec Spec() override {
    return {"pack",
            "Write the last cook as paks, to ship",
            {{"-o,--output", "The folder for the paks", &output_, Argument::Need::kRequired},
             {"--root", "Ship only these assets, what they refer to, and what is kept", &roots_},
             {"--keep", "With --root, also ship the sources that match these globs", &keep_},
             platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    const Project& project = catalog.GetProject();
    const Result<MountedManifest> manifest = OpenManifest(*project.game_data);
    if (!manifest)
      return Fail(common, "",
                  {manifest.GetError().code, "there is no cook to pack: " + manifest.GetError().message,
                   "run `galley cook`"});
    if (const auto refusals = FindRefusals(catalog); !refusals.empty()) return Refuse(refusals, common);
    const Result<PackOptions> options = MakeOptions(catalog);
    if (!options) return Fail(common, "", options.GetError());

    ThreadPool pool(common.Threads() - 1);
    const DiskPath folder(output_);
    const Result<PackReport> report =
        PackAssets(manifest->view, *project.game_data, *options, *MountFolder(folder), pool);
    if (!report) return Fail(common, "", report.GetError());
    for (const std::string& name : report->other_paks) {
      PrintDiagnostic({Severity::kWarning, (folder / name).Text(), 0,
                       "is no part of this build, and a game that mounts the folder gets it too",
                       "remove it, unless that is what you want"});
    }
    PrintPackReport(*report, project.quality, common);
    return ExitCode::kDone;
  }

 private:
  Result<PackOptions> MakeOptions(const Catalog& catalog) const {
    const PackConfig& config = catalog.GetProject().config->pack;
    PackOptions options{.size_cap = config.size_cap};
    for (const PackConfig::Group& group : config.groups)
      options.groups.push_back({group.name, FromSources(group.globs), {group.codec, group.level}});
    for (const std::string& root : roots_) {
      GALLEY_ASSIGN(const ManifestAsset asset, catalog.FindAsset(root));
      options.roots.push_back(asset.id);
    }
    std::vector<Glob> keep = config.keep;
    for (const std::string& pattern : keep_) keep.emplace_back(pattern);
    options.keeps = FromSources(std::move(keep));
    return options;
  }

  std::string output_;
  std::vector<std::string> roots_;
  std::vector<std::string> keep_;
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakePack() {
  return std::make_unique<PackCommand>();
}

}  // namespace galley::cli
