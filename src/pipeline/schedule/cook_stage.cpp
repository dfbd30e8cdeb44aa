#include "pipeline/schedule/cook_stage.h"

#include <algorithm>
#include <cassert>

#include "pipeline/registry/naming.h"
#include "pipeline/schedule/scheduler_parts.h"

namespace galley {
namespace {

/// A cook that runs within another task is not counted against the pool's memory budget.
constexpr ByteSize kMostMemoryOutsideBudget = Mebibytes(1);

/// A cook that is known to need no more memory than this, such as an icon's, has next to nothing to work on.
constexpr ByteSize kMostMemoryOfTinyCook{16 << 10};

/// Returns true if the job is cheaper to do now, while its source is in this core's cache, than after a
/// thousand other tasks.
bool IsBestRunAtOnce(const CookJob& job) {
  const bool is_tiny = job.memory.bytes > 0 && job.memory <= kMostMemoryOfTinyCook;
  return is_tiny || (job.memory <= kMostMemoryOutsideBudget && job.cooker->step->IsQuick(job.memory));
}

void TakeCookResult(PlannedCooks& plan, std::size_t index, const CookJobOutput& output) {
  AssetRecord& asset = plan.assets[index];
  plan.product_lost |= output.product_lost;
  if (output.result) {
    asset.cooked = *output.result;
    return;
  }
  const Error& error = output.result.GetError();
  plan.Fail(asset.origin.empty() ? error : Within(Describe(asset.kind, asset.origin), error));
}

}  // namespace

void CookStage::Start(ActiveSource& active, std::span<const NeededCook> needed, ProjectLock lock) {
  assert(active.phase == Phase::kPlanning);
  active.phase = Phase::kCooking;
  if (needed.empty()) return parts_.verifying.Verify(active, std::move(lock));

  Attempt& attempt = *active.attempt;
  attempt.plan->cooks_left = needed.size();
  std::vector<const NeededCook*> to_submit;
  for (const NeededCook& each : needed) {
    std::shared_ptr<SharedCook>& cook = running_[each.cook->job.key];
    if (cook && cook->job.limits == each.cook->job.limits && cook->job.platform == each.cook->job.platform &&
        cook->job.spare_settings == each.cook->job.spare_settings) {
      Raise(*cook, active.priority);
    } else {
      cook = each.cook;
      cook->priority = active.priority;
      to_submit.push_back(&each);
    }
    cook->subscribers.push_back({active.attempt, attempt.plan, each.asset});
    attempt.cooks.push_back(cook);
  }
  lock.unlock();

  if (needed.size() == 1 && to_submit.size() == 1 && IsBestRunAtOnce(needed.front().cook->job))
    return Run(needed.front().cook);
  for (const NeededCook* each : to_submit) {
    const std::shared_ptr<SharedCook>& cook = each->cook;
    const std::lock_guard task_lock(cook->task_mutex);
    cook->task = parts_.tasks.Submit(
        cook->priority, [this, cook] { Run(cook); }, cook->job.memory);
  }
}

void CookStage::Raise(SharedCook& cook, Priority priority) {
  const std::lock_guard lock(cook.task_mutex);
  cook.priority = std::max(cook.priority, priority);
  if (cook.task) parts_.tasks.Raise(cook.task, priority);
}

void CookStage::CancelIfUnwanted(const std::shared_ptr<SharedCook>& cook) {
  const auto is_waiting = [](const SharedCook::Subscriber& subscriber) {
    const AttemptPtr attempt = subscriber.attempt.lock();
    return attempt && !attempt->abandoned;
  };
  if (cook->subscribers.empty() || std::ranges::any_of(cook->subscribers, is_waiting)) return;
  cook->cancelled = true;
  Forget(cook);
}

void CookStage::Run(const std::shared_ptr<SharedCook>& cook) {
  parts_.project.AssertUnlocked();
  CookJobOutput output = RunCookJob(parts_.services, cook->job, cook->cancelled);
  if (output.must_seek) return SeekElsewhere(cook);
  if (cook->ran_elsewhere_for && output.origin == ResultOrigin::kStore) {
    output.origin = ResultOrigin::kJob;
    output.time = *cook->ran_elsewhere_for;
  }
  HandOut(cook, output);
}

/// Asks other machines for a result that the local store lacks. The job then runs again, and finds it or
/// makes it.
void CookStage::SeekElsewhere(const std::shared_ptr<SharedCook>& cook) {
  const auto run_again = [this, cook](std::optional<std::chrono::microseconds> ran_for) {
    cook->ran_elsewhere_for = ran_for;
    Run(cook);
  };
  std::unique_lock task_lock(cook->task_mutex);
  const Priority priority = cook->priority;
  task_lock.unlock();
  cook->job.sharing = Sharing::kSought;
  parts_.services.remote->SeekCook(cook->job, priority,
                                   parts_.tasks.ResumeLater(priority, cook->job.memory, run_again));
}

/// Gives a job's result to each asset that waits for it, and verifies the sources that then have all their
/// results.
void CookStage::HandOut(const std::shared_ptr<SharedCook>& cook, const CookJobOutput& output) {
  // These outlive each lock, so that a settled source's memory is freed while the mutex is not held.
  std::vector<SharedCook::Subscriber> subscribers;
  AttemptPtr attempt;

  ProjectLock lock(parts_.project.mutex);
  Forget(cook);
  subscribers.swap(cook->subscribers);
  // The job is put down to the first source that still wants it. The others have it as if from the store.
  bool is_credited = output.origin != ResultOrigin::kJob || output.product_lost;
  for (const SharedCook::Subscriber& subscriber : subscribers) {
    attempt = subscriber.attempt.lock();
    if (!lock) lock = ProjectLock(parts_.project.mutex);
    if (!attempt || attempt->abandoned) continue;
    ActiveSource& active = *attempt->active;
    active.effort.origin =
        std::max(active.effort.origin, is_credited ? ResultOrigin::kStore : ResultOrigin::kJob);
    if (!std::exchange(is_credited, true)) {
      active.cook_jobs.emplace_back(cook->job.cooker->info.name);
      active.cook_jobs.insert(active.cook_jobs.end(), output.parts.begin(), output.parts.end());
      active.effort.job_time += output.time;
    }
    ImportAgain(output.lost_inputs, active);
    if (attempt->IfCurrent(subscriber.plan) == nullptr) continue;

    assert(active.phase == Phase::kCooking && subscriber.plan->cooks_left > 0);
    TakeCookResult(*subscriber.plan, subscriber.asset, output);
    if (--subscriber.plan->cooks_left == 0) parts_.verifying.Verify(active, std::exchange(lock, {}));
  }
}

/// The store has lost products of these sources that a cook of `needer` reads. Importing puts them back.
void CookStage::ImportAgain(std::span<const VirtualPath> sources, const ActiveSource& needer) {
  for (const VirtualPath& path : sources) {
    SourceEntry* entry = parts_.project.registry.FindSource(path);
    ActiveSource* active =
        entry != nullptr && path != needer.path ? parts_.sources.PullIn(*entry, needer) : nullptr;
    if (active != nullptr && !std::exchange(active->must_import, true) && active->attempt)
      parts_.sources.Restart(*active);
  }
}

/// Lets no more sources join the job.
void CookStage::Forget(const std::shared_ptr<SharedCook>& cook) {
  parts_.project.AssertLocked();
  const std::shared_ptr<SharedCook>* known = running_.Find(cook->job.key);
  if (known != nullptr && *known == cook) running_.Erase(cook->job.key);
}

}  // namespace galley
