// Scheduler: who is worked on, and how urgently.
#include <algorithm>

#include "pipeline/graph/freshness.h"
#include "pipeline/jobs/reads.h"
#include "pipeline/schedule/scheduler.h"

namespace galley {
namespace {

// Enough to keep any pool busy between ticks, and few enough that a huge batch stays in the queue, where it
// is cheap.
constexpr std::size_t kMostTasks = 1024;
constexpr std::size_t kRefillBelow = 256;

}  // namespace

void Scheduler::Schedule(SourceEntry& entry, const Demand& demand, ImportCallback callback, Reuse reuse) {
  Work* work = Join(entry, demand, callback);
  if (work == nullptr) return;
  const bool newly_forced = reuse == Reuse::kForbidden && !std::exchange(work->forced, true);
  if (work->attempt) newly_forced ? Restart(*work) : Reconsider(*work, entry);
}

/// Queues the source, or adds the demand to its work if it is under way. Returns null once stopped.
Work* Scheduler::Join(SourceEntry& entry, const Demand& demand, ImportCallback callback) {
  const auto [found, is_new] = works_.FindOrAdd(*entry.path);
  Work& work = found.second;
  entry.stale = true;
  if (callback.function != nullptr) work.audience.callbacks.push_back(callback);
  for (const BatchId batch : demand.batches) {
    if (std::count(work.audience.batches.begin(), work.audience.batches.end(), batch) > 0) continue;
    work.audience.batches.push_back(batch);
    mailbox_.JoinBatch(batch);
  }
  if (!is_new) {
    Raise(work, demand.priority);
    return &work;
  }
  work.path = *entry.path;
  work.priority = demand.priority;
  ++outbox_.unfinished;
  if (stopped_) {
    Drop(work);
    return nullptr;
  }
  ExpectImport(work, entry);
  const bool was_empty = queue_.Size(work.priority) == 0;
  queue_.Push({work.path, work.priority, ImportMemory(work.path)});
  if (was_empty) mailbox_.Wake();
  return &work;
}

void Scheduler::Schedule(std::span<const VirtualPath> sources, const Demand& demand) {
  for (const VirtualPath& path : sources) {
    if (SourceEntry* entry = project_.registry.FindSource(path)) Schedule(*entry, demand);
  }
}

void Scheduler::TakeRemovals(const Survey& survey, const Demand& demand) {
  std::vector<VirtualPath> waiters;
  for (const VirtualPath& path : survey.not_sources) {
    Work* work = Find(path);
    if (work == nullptr) continue;
    waiters.insert(waiters.end(), work->waiters.begin(), work->waiters.end());
    Drop(*work);
  }
  for (const RemovedSource& removed : survey.removed) {
    ++outbox_.unfinished;
    outbox_.items.push_back({{.path = removed.path.Text(),
                              .id = removed.id,
                              .outcome = ImportOutcome::kRemoved,
                              .manifest_changed = true}});
  }
  if (!survey.removed.empty() && (demand.priority == Priority::kImmediate || survey.stale.empty()))
    outbox_.Hurry();
  // In a task, so that the caller can first queue what the same survey found stale.
  for (const VirtualPath& waiter : waiters) {
    if (const Work* work = Find(waiter))
      Submit(work->priority, [this, waiter] {
        const Lock lock(project_.mutex);
        SettleWaiting({waiter});
      });
  }
}

bool Scheduler::Cancel(const VirtualPath& path) {
  Work* work = Find(path);
  if (work == nullptr) return false;
  const Demand demand = DemandOf(*work);
  std::vector<VirtualPath> waiters = std::move(work->waiters);
  const bool had_imported = work->attempt != nullptr;
  Drop(*work);
  if (had_imported && !stopped_) {
    // Its edges go back to those of its record, and so do the requests that it made.
    std::vector<VirtualPath> affected = Recheck(project_, {&path, 1});
    std::erase(affected, path);
    Schedule(affected, {demand.priority});
  }
  SettleWaiting(std::move(waiters));
  return true;
}

void Scheduler::Stop() {
  stopped_ = true;
  works_.ForEach([&](const VirtualPath& /*path*/, Work& work) { Drop(work); });
}

void Scheduler::Admit(std::size_t max_sources) {
  for (std::size_t admitted = 0; admitted < max_sources; ++admitted) {
    std::optional<QueuedSource> source =
        queue_.Pop(tasks_ < kMostTasks ? Priority::kBackground : Priority::kImmediate);
    if (!source) return;
    Submit(
        source->priority, [this, path = std::move(source->path)] { Import(path); }, source->memory);
  }
}

bool Scheduler::HasSourcesToAdmit() const {
  return queue_.Size(tasks_ < kRefillBelow ? Priority::kBackground : Priority::kImmediate) > 0;
}

void Scheduler::WaitForTasks() {
  for (std::size_t left = unfinished_; left > 0; left = unfinished_) unfinished_.wait(left);
}

Work* Scheduler::Find(const VirtualPath& path) {
  return works_.Find(path);
}

Work* Scheduler::Current(const VirtualPath& path, const AttemptPtr& attempt) {
  return attempt && !attempt->abandoned ? Find(path) : nullptr;
}

void Scheduler::Raise(Work& work, Priority priority) {
  // A waiting source lends its priority to all that it waits for, however deep.
  for (std::vector<Work*> pending = {&work}; !pending.empty();) {
    Work& next = *pending.back();
    pending.pop_back();
    if (priority <= next.priority) continue;
    if (next.may_request) {
      --requesters_[LevelOf(next.priority)];
      ++requesters_[LevelOf(priority)];
    }
    next.priority = priority;
    if (next.phase == Phase::kQueued) {
      // One that has left the queue may be far back in the pool's. Whichever task comes first takes it.
      queue_.Raise(next.path, priority) ? mailbox_.Wake() : AdmitNow(next);
      continue;
    }
    if (next.phase == Phase::kAwaitingRequests) awaiting_requests_[LevelOf(priority)].push_back(next.path);
    for (const auto& cook : next.attempt->cooks) services_.pool.Raise(cook->task, priority);
    for (const VirtualPath& target : project_.graph.Targets(next.path)) {
      if (Work* lent_to = Find(target)) pending.push_back(lent_to);
    }
  }
  PlanReadySources();
}

void Scheduler::AdmitNow(Work& work) {
  queue_.Remove(work.path);
  Submit(
      work.priority, [this, path = work.path] { Import(path); }, ImportMemory(work.path));
}

void Scheduler::Reconsider(Work& work, SourceEntry& entry) {
  const Attempt& attempt = *work.attempt;
  const Hash content = project_.files.Facts(work.path).content;
  const bool content_changed =
      !content.IsZero() && !attempt.record.content.IsZero() && content != attempt.record.content;
  if (content_changed || attempt.recipe != RecipeDigest(project_, entry)) return Restart(work);
  if (work.phase == Phase::kImporting) return;
  if (FindChangedRead(project_.files, work.path, attempt.record.reads, AsOf::kLastScan) != nullptr)
    return Restart(work);
  UpdateEdges(work, entry);
  AwaitRequestsIfChanged(work);
}

void Scheduler::Restart(Work& work) {
  Abandon(work);
  work.phase = Phase::kQueued;
  ExpectImport(work, *project_.registry.FindSource(work.path));
  AdmitNow(work);
}

void Scheduler::Abandon(Work& work) {
  const AttemptPtr attempt = std::exchange(work.attempt, nullptr);
  if (!attempt) return;
  attempt->abandoned = true;
  for (const auto& cook : std::exchange(attempt->cooks, {})) {
    const auto is_waiting = [](const SharedCook::Subscriber& subscriber) {
      const AttemptPtr other = subscriber.attempt.lock();
      return other && !other->abandoned;
    };
    if (std::any_of(cook->subscribers.begin(), cook->subscribers.end(), is_waiting)) continue;
    cook->cancelled = true;
    if (const auto found = cooks_.find(cook->job.key); found != cooks_.end() && found->second == cook)
      cooks_.erase(found);
  }
}

void Scheduler::Drop(Work& work) {
  queue_.Remove(work.path);
  const SourceEntry* entry = project_.registry.Find(work.path);
  mailbox_.Finished({.path = work.path.Text(),
                     .id = entry != nullptr ? entry->id : AssetId{},
                     .outcome = ImportOutcome::kCancelled},
                    std::move(work.audience));
  --outbox_.unfinished;
  Retire(work);
}

void Scheduler::Retire(Work& work) {
  Abandon(work);
  StopExpectingImport(work);
  if (SourceEntry* entry = project_.registry.Find(work.path)) entry->in_progress = false;
  works_.Erase(work.path);
  if (works_.IsEmpty()) outbox_.Hurry();
}

ByteSize Scheduler::ImportMemory(const VirtualPath& path) const {
  // The source, what a parser makes of it, and the product.
  return {4 * project_.files.Facts(path).size.bytes};
}

ThreadPool::TaskHandle Scheduler::Submit(Priority priority, std::function<void()> task, ByteSize memory) {
  ++tasks_;
  ++unfinished_;
  const auto counted = [this, task = std::move(task)] {
    task();
    if (--tasks_ == kRefillBelow - 1) mailbox_.Wake();
    if (--unfinished_ == 0) unfinished_.notify_all();
  };
  return services_.pool.Submit(priority, counted, memory);
}

}  // namespace galley
