#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "base/try.h"
#include "cli/cook_report.h"
#include "cli/output.h"
#include "cli/project_options.h"
#include "cli/trace_file.h"
#include "outputs/output_file.h"
#include "pipeline/checked_mutex.h"
#include "pipeline/writer_lock.h"
#include "platform/system.h"

namespace galley::cli {
namespace {

bool IsBusy(const auto& result) {
  return !result && result.GetError().code == ErrorCode::kBusy && !WasInterrupted();
}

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
         "Leave the cooking to a `galley watch` of this platform, and wait for any other writer of it",
         &unless_watched_});
    spec.arguments.push_back(
        {"--trace", "Write what each thread did to this file, which Perfetto opens", &trace_file_});
    spec.arguments.push_back(
        {"--time-lock", "Say for how long the pipeline's main lock was held", &times_lock_});
    return spec;
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const CoordinatorOptions options, options_.Resolve(common));
    const OutputFile trace_output{.path = DiskPath(trace_file_),
                                  .command = "galley cook --trace",
                                  .signature = std::string(kTraceStart),
                                  .project = DiskPath(options.project)};
    if (!trace_file_.empty()) GALLEY_TRY(CheckOutput(trace_output));
    CatchInterrupts();
    GALLEY_ASSIGN(const auto team,
                  remote::JoinTeam(DiskPath(options.project), options_.cache,
                                   farm_.empty() ? remote::FarmKind::kNone : remote::FarmKind::kNomad));
    Trace trace;
    MutexUse lock_use;
    const auto open = [&] { return OpenCoordinator(options, team, trace_file_.empty() ? nullptr : &trace); };
    auto opened = open();
    for (bool is_first = true; unless_watched_ && IsBusy(opened); opened = open()) {
      const std::string& refusal = opened.GetError().message;
      GALLEY_ASSIGN(const bool is_watched, IsWatched(DiskPath(options.project), *PlatformName::Of(options)));
      if (is_watched) {
        common.json ? PrintJson({{"watched", true}}) : PrintLine("Not cooking: " + refusal);
        return ExitCode::kDone;
      }
      if (std::exchange(is_first, false) && !common.json) PrintLine("Waiting: " + refusal);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    GALLEY_TRY(opened);
    const std::unique_ptr<ProjectCoordinator>& coordinator = *opened;
    if (times_lock_) coordinator->MeasureMainLock(lock_use);
    CookReport report(*coordinator, options_.GetWarnings(), team.get());
    GALLEY_ASSIGN(const BatchId batch, coordinator->Scan());
    const bool completed = report.RunUntilIdle(batch);
    Status closed = coordinator->Close();
    if (closed && !trace_file_.empty()) closed = WriteOutput(trace_output, TraceFile(trace));
    if (!completed) return report.Interrupted(common);
    const ExitCode code = report.Finish(common.json ? Summary::kJson : Summary::kText, closed);
    if (times_lock_) {
      PrintErrorLine(fmt::format("the main lock was taken {} times, and held for {:.4f} s",
                                 lock_use.times_taken, std::chrono::duration<double>(lock_use.held).count()));
    }
    return code;
  }

 private:
  CookOptions options_;
  std::string farm_;
  std::string trace_file_;
  bool unless_watched_ = false;
  bool times_lock_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCook() {
  return std::make_unique<Cook>();
}

}  // namespace galley::cli
