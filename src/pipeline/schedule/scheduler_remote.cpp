// Scheduler: a job that waits for other machines leaves the pool, and comes back as a new task.
#include "pipeline/schedule/scheduler.h"

namespace galley {

Sharing Scheduler::SharingOf(const SourceEntry& entry) const {
  if (services_.remote == nullptr) return Sharing::kNone;
  const bool is_quick =
      entry.importer->step->IsQuick(entry.path->Extension(), project_.files.Facts(*entry.path).size);
  return is_quick ? Sharing::kNone : Sharing::kSeekFirst;
}

void Scheduler::SetSharing(CookJob& job, const SourceEntry& entry) const {
  // An import that is found elsewhere comes without its products, so even its quickest cooks are shared.
  const bool has_product = job.product_is_source || SharingOf(entry) == Sharing::kNone;
  job.sharing = has_product && job.cooker->step->IsQuick(job.memory) ? Sharing::kNone : Sharing::kSeekFirst;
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
