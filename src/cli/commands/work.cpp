#include "remote/farm/work.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/catalog.h"
#include "cli/output.h"
#include "platform/system.h"

namespace galley::cli {
namespace {

class WorkCommand final : public Command {
 public:
  CommandSpec Spec() override {
    return {"work",
            "Run one batch of a farm's jobs. It needs the shared cache, and no project",
            {{"BATCH", "The id that `galley cook --farm` dispatched", &batch_, Argument::Need::kRequired},
             {"--cache", "The shared cache. Default: GALLEY_CACHE", &cache_},
             {"--name", "What the client calls this machine. Default: its host name", &name_}}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    const std::optional<Hash> batch = Hash::Parse(batch_);
    if (!batch) return Invalid("BATCH is not a batch's id", "that is 32 hex digits");
    // No cook is kept waiting here, and many workers may be at the cache at once.
    GALLEY_ASSIGN(auto address,
                  remote::ResolveCache({cache_, "read-write"}, {.timeout = std::chrono::seconds(30)}, {}));
    if (!address) return Invalid("a worker needs the shared cache", "give --cache URL, or set GALLEY_CACHE");
    StepTable steps;
    GALLEY_TRY(AddModules(steps));
    const Result<remote::BatchReport> report = remote::WorkBatch(
        {*batch, name_.empty() ? HostName() : name_, common.Threads()}, *std::move(address), steps);
    if (!report) return Fail(common, "", report.GetError());

    const auto done =
        std::ranges::count(report->jobs, remote::JobReport::Outcome::kShared, &remote::JobReport::outcome);
    common.json ? PrintJson({{"jobs", report->jobs.size()}, {"done", done}})
                : PrintLine(fmt::format("{} of {} done", done, Counted(report->jobs.size(), "job")));
    return ExitCode::kDone;
  }

 private:
  std::string batch_;
  std::string cache_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Command> MakeWork() {
  return std::make_unique<WorkCommand>();
}

}  // namespace galley::cli
