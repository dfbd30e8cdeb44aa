// Scheduler: a job that waits for other machines leaves the pool, and comes back as a new task.
#include "pipeline/live_results.h"
#include "pipeline/schedule/scheduler.h"

namespace galley {

Sharing Scheduler::SharingOf(const SourceEntry& entry) const {
  return services_.remote != nullptr && IsImportShared(project_, entry) ? Sharing::kSeekFirst
                                                                        : Sharing::kNone;
}

void Scheduler::SetSharing(CookJob& job, const SourceEntry& entry) const {
  const bool is_shared =
      IsCookShared(*job.cooker->step, job.memory, !job.product_is_source && IsImportShared(project_, entry));
  job.sharing = is_shared ? Sharing::kSeekFirst : Sharing::kNone;
  job.needs_tool = job.cooker->step->RunsOutsideProgram(job.settings);
}

void Scheduler::SeekImport(Work& work, ImportJobOutput missed) {
  const auto run_again = [this, path = work.path,
                          attempt = work.attempt](std::optional<std::chrono::microseconds> ran_for) {
    Lock lock(project_.mutex);
    Work* current = Current(path, attempt);
    if (current == nullptr) return;
    if (ran_for) current->effort = ResultOrigin::kJob;
    current->job_time += ran_for.value_or(std::chrono::microseconds());
    RunImport(path, attempt, lock);
  };
  work.attempt->import_sharing = Sharing::kSought;
  services_.remote->SeekImport(
      {work.path, project_.registry.FindSource(work.path)->importer, std::move(missed.recipe), missed.content,
       work.attempt->before.reads, project_.config->job_limits},
      work.priority, Later(work.priority, ImportMemory(work.path), run_again));
}

void Scheduler::SeekCook(const std::shared_ptr<SharedCook>& cook) {
  const auto run_again = [this, cook](std::optional<std::chrono::microseconds> ran_for) {
    cook->ran_elsewhere_for = ran_for;
    Cook(cook);
  };
  cook->job.sharing = Sharing::kSought;
  services_.remote->SeekCook(cook->job, cook->priority, Later(cook->priority, cook->job.memory, run_again));
}

Resume Scheduler::Later(Priority priority, ByteSize memory,
                        std::function<void(std::optional<std::chrono::microseconds>)> task) {
  ++unfinished_;
  return [this, priority, memory, task = std::move(task)](std::optional<std::chrono::microseconds> ran_for) {
    Submit(
        priority, [task, ran_for] { task(ran_for); }, memory);
    if (--unfinished_ == 0) unfinished_.notify_all();
  };
}

}  // namespace galley
