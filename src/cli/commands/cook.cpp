#include <nlohmann/json.hpp>
#include <thread>

#include "base/try.h"
#include "cli/cook_report.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/project_options.h"
#include "cli/trace_file.h"
#include "pipeline/writer_lock.h"
#include "platform/system.h"

namespace galley::cli {
namespace {

class Cook final : public Command {
 public:
  CommandSpec Spec() override {
    CommandSpec spec{"cook", "Bring GameData/<platform>/ up to date", options_.Spec()};
    spec.arguments.push_back({"--farm",
                              "Have a cluster run what the shared cache lacks",
                              &farm_,
                              Argument::Need::kOptional,
                              {"nomad"}});
    spec.arguments.push_back(
        {"--unless-watched",
         "Leave the cooking to a `galley watch` of this platform, and wait for any other writer",
         &unless_watched_});
    spec.arguments.push_back(
        {"--trace", "Write what each thread did to this file, which Perfetto opens", &trace_file_});
    return spec;
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const CoordinatorOptions options, options_.Resolve(common));
    CatchInterrupts();
    GALLEY_ASSIGN(const auto team,
                  remote::JoinTeam(DiskPath(options.project), options_.cache,
                                   farm_.empty() ? remote::FarmKind::kNone : remote::FarmKind::kNomad));
    Trace trace;
    const auto open = [&] { return OpenCoordinator(options, team, trace_file_.empty() ? nullptr : &trace); };
    auto opened = open();
    for (bool is_first = true;
         unless_watched_ && !opened && opened.GetError().code == ErrorCode::kBusy && !WasInterrupted();
         opened = open()) {
      GALLEY_ASSIGN(const std::optional<Platform> watched, WatchedPlatform(DiskPath(options.project)));
      if (watched == options.platform) {
        common.json ? PrintJson({{"watched", true}}) : PrintLine("Not cooking: " + opened.GetError().message);
        return ExitCode::kDone;
      }
      if (watched) return Within("another platform is being watched", opened.GetError());
      if (std::exchange(is_first, false) && !common.json) PrintLine("Waiting: " + opened.GetError().message);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    GALLEY_TRY(opened);
    const std::unique_ptr<ImportCoordinator>& coordinator = *opened;
    CookReport report(*coordinator, options_.GetWarnings(), team.get());
    GALLEY_ASSIGN(const BatchId batch, coordinator->Scan());
    const bool completed = report.RunUntilIdle(batch);
    Status closed = coordinator->Close();
    if (closed && !trace_file_.empty()) closed = WriteOutput(DiskPath(trace_file_), TraceFile(trace), {});
    if (!completed) return report.Interrupted(common);
    return report.Finish(common.json ? Summary::kJson : Summary::kText, closed);
  }

 private:
  CookOptions options_;
  std::string farm_;
  std::string trace_file_;
  bool unless_watched_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCook() {
  return std::make_unique<Cook>();
}

}  // namespace galley::cli
