// Scheduler: what an import tells other sources, and waiting for the imports still to come.
//
// An import may make requests of other sources, which change how those are cooked, and may bring sub-assets
// to light that other sources name by id. A source that expects either waits, so that it is not cooked twice.
#include <algorithm>
#include <cassert>

#include "pipeline/graph/edges.h"
#include "pipeline/schedule/scheduler.h"

namespace galley {

void Scheduler::ExpectImport(Work& work, const SourceEntry& entry) {
  if (!std::exchange(work.import_is_due, true)) ++imports_due_;
  if (entry.importer->info.uses_requests && !std::exchange(work.may_request, true))
    ++requesters_[LevelOf(work.priority)];
}

void Scheduler::StopExpectingImport(Work& work) {
  if (!std::exchange(work.import_is_due, false)) return;
  assert(imports_due_ > 0);
  --imports_due_;
  if (std::exchange(work.may_request, false)) --requesters_[LevelOf(work.priority)];
  PlanReadySources();
}

bool Scheduler::RequestsAreIn(Priority priority) const {
  return std::all_of(requesters_.begin() + static_cast<int>(priority), requesters_.end(),
                     [](std::size_t count) { return count == 0; });
}

void Scheduler::AwaitRequests(Work& work) {
  ++work.attempt->plan_number;
  work.attempt->requests = Basis::kNone;
  work.phase = Phase::kAwaitingRequests;
  awaiting_requests_[LevelOf(work.priority)].push_back(work.path);
  PlanReadySources();
}

void Scheduler::AwaitRequestsIfChanged(Work& work) {
  const Basis planned_for = work.attempt ? work.attempt->requests : Basis::kNone;
  if (planned_for != Basis::kNone && planned_for != project_.graph.RequestsBasis(work.path))
    AwaitRequests(work);
}

/// Any stale source may turn out to refer to an id that clashes, even one that nobody has asked to be cooked.
void Scheduler::AwaitAllImports(Work& work) {
  work.phase = Phase::kAwaitingImports;
  if (awaiting_imports_.empty()) {
    project_.registry.ForEach([&](SourceEntry& entry) {
      if (entry.importer != nullptr && entry.stale && Find(*entry.path) == nullptr)
        Join(entry, DemandOf(work));
    });
  }
  awaiting_imports_.push_back(work.path);
  PlanReadySources();
}

void Scheduler::PlanReadySources() {
  if (stopped_) return;
  for (const Priority priority : {Priority::kImmediate, Priority::kNormal, Priority::kBackground}) {
    std::vector<VirtualPath>& awaiting = awaiting_requests_[LevelOf(priority)];
    if (awaiting.empty() || !RequestsAreIn(priority)) continue;
    // A request that is made by id is only in the graph once its maker's edges are up to date.
    for (const VirtualPath& path : std::exchange(with_outdated_edges_, {})) {
      if (Work* work = Find(path)) UpdateOutdatedEdges(*work);
    }
    if (!RequestsAreIn(priority)) continue;
    for (VirtualPath& path : std::exchange(awaiting, {}))
      PlanLater(std::move(path), priority, Phase::kAwaitingRequests);
  }
  if (imports_due_ > 0) return;
  for (VirtualPath& path : std::exchange(awaiting_imports_, {})) {
    if (const Work* work = Find(path)) PlanLater(std::move(path), work->priority, Phase::kAwaitingImports);
  }
}

/// Submits a task that plans the source, if it is still in the phase `from` by then.
void Scheduler::PlanLater(VirtualPath path, Priority priority, Phase from) {
  Submit(priority, [this, path = std::move(path), from] {
    Lock lock(project_.mutex);
    Work* work = Find(path);
    if (work != nullptr && work->phase == from) Plan(*work, lock);
  });
}

void Scheduler::UpdateEdges(Work& work, const SourceEntry& entry) {
  work.edges_are_outdated = false;
  // Only the requests on these sources have changed. Checking all else about a large one, each time that one
  // of its thousands of users is imported, would take most of a cook.
  for (const VirtualPath& path :
       project_.graph.SetEdges(work.path, EdgesOf(project_, entry, work.attempt->record))) {
    SourceEntry* asked = path != work.path ? project_.registry.FindSource(path) : nullptr;
    if (asked == nullptr) continue;
    const bool is_stale = asked->stale || (asked->requests != Basis::kNone &&
                                           asked->requests != project_.graph.RequestsBasis(path));
    if (Work* theirs = is_stale ? Join(*asked, DemandOf(work)) : nullptr) AwaitRequestsIfChanged(*theirs);
  }
}

void Scheduler::UpdateOutdatedEdges(Work& work) {
  const SourceEntry* entry = project_.registry.FindSource(work.path);
  if (work.edges_are_outdated && work.attempt && !work.import_is_due && entry != nullptr)
    UpdateEdges(work, *entry);
}

void Scheduler::AnnounceSubAssets(const SourceEntry& entry, const SourceRecord& record,
                                  const Demand& demand) {
  std::vector<VirtualPath> settled;
  for (const AssetId id : project_.sub_assets.Update(entry, record)) {
    for (VirtualPath& path : project_.graph.Followers(IdTopic(id))) {
      // A source that is under way may name thousands of ids, so its edges wait until they are next needed.
      Work* work = Find(path);
      if (work == nullptr) {
        settled.push_back(std::move(path));
      } else if (!std::exchange(work->edges_are_outdated, true)) {
        with_outdated_edges_.push_back(std::move(path));
      }
    }
  }
  if (!settled.empty()) Schedule(Recheck(project_, settled), demand);
}

}  // namespace galley
