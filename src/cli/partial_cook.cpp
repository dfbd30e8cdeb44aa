#include "cli/partial_cook.h"

#include <algorithm>
#include <map>

#include "base/try.h"
#include "cli/modules.h"
#include "cli/progress_line.h"
#include "platform/system.h"

namespace galley::cli {
namespace {

class Recorder final : public ImportObserver {
 public:
  void OnFinished(const ImportEvent& event) override {
    const auto [known, is_new] = events.emplace(event.path, event);
    if (!is_new && event.outcome != ImportOutcome::kUnchanged) known->second = event;
  }

  void OnProblem(const Diagnostic& problem) override { problems.push_back(problem); }

  std::map<std::string, ImportEvent> events;
  std::vector<Diagnostic> problems;
};

Status Queue(ImportCoordinator& coordinator, const std::optional<std::vector<std::string>>& paths,
             Effort effort) {
  if (paths && effort == Effort::kEveryStep) {
    for (const std::string& path : *paths) GALLEY_TRY(coordinator.Reimport(path));
    return {};
  }
  GALLEY_TRY(paths ? coordinator.EnqueueBatch(*paths) : coordinator.Scan());
  return {};
}

}  // namespace

std::vector<Diagnostic> PartialCook::Diagnostics() const {
  std::vector<Diagnostic> all = problems;
  std::unordered_set<Hash> given;
  for (const ImportEvent& event : events) {
    for (const Diagnostic& each : WithoutNotes(event.diagnostics)) {
      if (given.insert(HashOfPacked(each)).second) all.push_back(each);
    }
  }
  return all;
}

std::size_t PartialCook::Count(ImportOutcome outcome) const {
  return static_cast<std::size_t>(std::ranges::count(events, outcome, &ImportEvent::outcome));
}

CoordinatorOptions OptionsOf(const ProjectView& project, const CommonOptions& common) {
  return {.project = project.Root().Text(),
          .quality = project.GetQuality(),
          .threads = common.jobs,
          .platform_name = project.GetPlatform().Text()};
}

Result<PartialCook> CookSome(const CoordinatorOptions& options,
                             const std::optional<std::vector<std::string>>& paths, Effort effort,
                             const CoordinatorInternals& internals) {
  CatchInterrupts();
  Recorder recorder;
  GALLEY_ASSIGN(const auto coordinator, OpenCoordinatorWith(options, internals));
  GALLEY_TRY(RegisterModules(*coordinator));
  coordinator->SetObserver(&recorder);
  GALLEY_TRY(Queue(*coordinator, paths, effort));

  ProgressLine progress;
  while (!WasInterrupted() && !coordinator->GetProgress().IsIdle()) Pump(*coordinator, progress);
  progress.Clear();
  GALLEY_TRY(coordinator->Close());
  if (WasInterrupted()) return Error{ErrorCode::kCancelled, "interrupted"};

  PartialCook cook;
  // A warning or an error that names a file is of the project at large, and `status` has it.
  std::ranges::copy_if(recorder.problems, std::back_inserter(cook.problems), [](const Diagnostic& problem) {
    return problem.path.empty() || problem.severity == Severity::kNote;
  });
  for (auto& [path, event] : recorder.events) cook.events.push_back(std::move(event));
  return cook;
}

}  // namespace galley::cli
