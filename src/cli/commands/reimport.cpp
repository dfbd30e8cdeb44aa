#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/partial_cook.h"

namespace galley::cli {
namespace {

class Reimport final : public Command {
 public:
  CommandSpec Spec() override {
    return {
        "reimport",
        "Run every step again for some assets, failed or not",
        {{"ASSET", "Ids, names, or sources' paths", &assets_, Argument::Need::kRequired}, platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    std::vector<std::string> paths;
    for (const std::string& asset : assets_) {
      const Result<SourceStatus> source = catalog.FindSource(asset);
      if (!source) return Fail(common, "", source.GetError());
      if (std::ranges::count(paths, source->path.Text()) == 0) paths.push_back(source->path.Text());
    }
    GALLEY_ASSIGN(const auto team, remote::JoinTeam(catalog.GetProject().Root(), {}));
    GALLEY_ASSIGN(const PartialCook cook, CookSome(OptionsOf(catalog.GetProject(), common), paths,
                                                   Effort::kEveryStep, {.remote = team}));

    for (const Diagnostic& diagnostic : cook.Diagnostics()) PrintDiagnostic(diagnostic);
    std::map<std::string, std::size_t> jobs;
    for (const ImportEvent& event : cook.events) {
      for (const Kind& kind : event.cook_jobs) ++jobs[kind.Name()];
      if (!common.json && event.outcome == ImportOutcome::kCooked)
        PrintLine("cooked " + event.path + " (" + TimeText(event.job_time) + ')');
    }
    const std::size_t failed = cook.Count(ImportOutcome::kFailed);
    if (common.json) {
      PrintJson({{"cooked", cook.Count(ImportOutcome::kCooked)},
                 {"failed", failed},
                 {"jobs", jobs},
                 {"diagnostics", ToJson(cook.Diagnostics())}});
    }
    return failed == 0 ? ExitCode::kDone : ExitCode::kFailed;
  }

 private:
  std::vector<std::string> assets_;
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakeReimport() {
  return std::make_unique<Reimport>();
}

}  // namespace galley::cli
