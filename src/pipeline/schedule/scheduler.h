// Moves each stale source through the phases in work.h. Pool threads do it as their jobs end, so there is no
// thread of its own and nothing polls.
//
//   scheduler_queue.cpp     who is worked on, and how urgently
//   scheduler_jobs.cpp      import, plan and cook
//   scheduler_imports.cpp   what an import tells other sources, and waiting for the imports still to come
//   scheduler_products.cpp  what cooks read of other sources
//   scheduler_remote.cpp    jobs that wait for other machines
//   scheduler_settle.cpp    verify, wait for references, and hand over for publishing
//
// Unless it says otherwise, a method needs the project's mutex held.
#pragma once

#include <array>
#include <span>
#include <unordered_map>

#include "pipeline/jobs/import_job.h"
#include "pipeline/jobs/remote_jobs.h"
#include "pipeline/schedule/import_queue.h"
#include "pipeline/schedule/outbox.h"
#include "pipeline/schedule/work.h"
#include "pipeline/survey.h"

namespace galley {

/// Why sources are being queued. Those that they affect in turn inherit it.
struct Demand {
  Priority priority = Priority::kNormal;
  std::vector<BatchId> batches;
};

class Scheduler {
 public:
  Scheduler(Project& project, const JobServices& services, Mailbox& mailbox, Outbox& outbox)
      : project_(project), services_(services), mailbox_(mailbox), outbox_(outbox) {}

  /// Queues a source. If it is under way already, joins that, and starts it again only if its inputs changed.
  void Schedule(SourceEntry& entry, const Demand& demand, ImportCallback callback = {},
                Reuse reuse = Reuse::kAllowed);
  void Schedule(std::span<const VirtualPath> sources, const Demand& demand);

  /// Drops the work of sources that are gone, and reports removals. Queues nothing.
  void TakeRemovals(const Survey& survey, const Demand& demand);

  bool Cancel(const VirtualPath& path);

  /// Cancels everything, now and from now on.
  void Stop();

  bool IsIdle() const { return works_.IsEmpty(); }

  // These need no lock.
  void Admit(std::size_t max_sources);
  bool HasSourcesToAdmit() const;
  std::size_t QueuedCount() const { return queue_.Size(); }
  void WaitForTasks();

 private:
  using Lock = std::unique_lock<BriefMutex>;
  using AttemptPtr = std::shared_ptr<Attempt>;

  // scheduler_queue.cpp
  Work* Find(const VirtualPath& path);
  Work* Current(const VirtualPath& path, const AttemptPtr& attempt);
  static Demand DemandOf(const Work& work) { return {work.priority, work.audience.batches}; }
  Work* Join(SourceEntry& entry, const Demand& demand, ImportCallback callback = {});
  void Raise(Work& work, Priority priority);
  void AdmitNow(Work& work);
  void Reconsider(Work& work, SourceEntry& entry);
  void Restart(Work& work);
  void Abandon(Work& work);
  void Drop(Work& work);
  void Retire(Work& work);
  ByteSize ImportMemory(const VirtualPath& path) const;
  ThreadPool::TaskHandle Submit(Priority priority, std::function<void()> task, ByteSize memory = {});

  // scheduler_imports.cpp
  void ExpectImport(Work& work, const SourceEntry& entry);
  void StopExpectingImport(Work& work);
  bool RequestsAreIn(Priority priority) const;
  void AwaitRequests(Work& work);
  void AwaitRequestsIfChanged(Work& work);
  void AwaitAllImports(Work& work);
  void PlanReadySources();
  void PlanLater(VirtualPath path, Priority priority, Phase from);
  void UpdateEdges(Work& work, const SourceEntry& entry);
  void UpdateOutdatedEdges(Work& work);
  void AnnounceSubAssets(const SourceEntry& entry, const SourceRecord& record, const Demand& demand);

  // scheduler_jobs.cpp. Import and Cook are tasks, and take the lock themselves.
  // A method that is given the lock may let go of it for a while, so no reference outlives the call.
  void Import(const VirtualPath& path);
  void RunImport(const VirtualPath& path, const AttemptPtr& attempt, Lock& lock);
  AttemptPtr BeginAttempt(Work& work, SourceEntry& entry);
  void TakeImport(Work& work, ImportJobOutput output, Lock& lock);
  void Plan(Work& work, Lock& lock);
  void StartCook(Work& work, std::size_t asset, ByteSize memory, std::span<const PlannedInput> inputs);
  void Cook(const std::shared_ptr<SharedCook>& cook);

  // scheduler_products.cpp
  bool AwaitProducts(Work& work);  ///< False if there is nothing to wait for.
  void PlanOnceProductsAreIn(Work& work);
  bool GatherInputs(Work& work,
                    std::vector<std::vector<PlannedInput>>& inputs);  ///< False if it cannot link.
  bool InputsHaveChanged(const Work& work);
  void ImportAgain(std::span<const VirtualPath> sources, const Work& needer);

  // scheduler_remote.cpp
  Sharing SharingOf(const SourceEntry& entry) const;
  void SetSharing(CookJob& job, const SourceEntry& entry) const;
  void SeekImport(Work& work, ImportJobOutput missed);
  void SeekCook(const std::shared_ptr<SharedCook>& cook);  ///< Needs no lock.
  Resume Later(Priority priority, ByteSize memory,
               std::function<void(std::optional<std::chrono::microseconds>)> task);

  // scheduler_settle.cpp
  void Verify(Work& work, Lock& lock);
  void Retry(const VirtualPath& path, const AttemptPtr& attempt, Lock& lock);
  void PullInTargets(const Work& work);
  Work* PullIn(SourceEntry& target, const Work& needer);
  void SettleWaiting(std::vector<VirtualPath> sources);
  std::vector<VirtualPath> ReadyGroup(Work& work);
  Work* KnownBlockerOf(Work& linking, const Work& asker);
  void Settle(Work& work);
  void RecheckFollowers(std::span<const Topic> topics, const Demand& demand);

  Project& project_;
  const JobServices& services_;
  Mailbox& mailbox_;
  Outbox& outbox_;

  ImportQueue queue_;
  StableMap<VirtualPath, Work> works_;
  std::unordered_map<Hash, std::shared_ptr<SharedCook>> cooks_;
  std::array<std::size_t, 3> requesters_{};  ///< By priority: imports still to come that may make requests.
  std::array<std::vector<VirtualPath>, 3> awaiting_requests_;
  std::size_t imports_due_ = 0;
  std::vector<VirtualPath> awaiting_imports_;
  std::vector<VirtualPath> with_outdated_edges_;
  bool stopped_ = false;

  std::atomic<std::size_t> tasks_ = 0;       ///< In the pool, queued or running.
  std::atomic<std::size_t> unfinished_ = 0;  ///< Those, and the jobs that wait for other machines.
};

}  // namespace galley
