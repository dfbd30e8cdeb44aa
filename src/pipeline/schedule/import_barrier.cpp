#include "pipeline/schedule/import_barrier.h"

#include <algorithm>
#include <cassert>

#include "pipeline/schedule/scheduler_parts.h"

namespace galley {

void ImportBarrier::ExpectImport(ActiveSource& active) {
  assert(active.phase == Phase::kQueued);
  if (!std::exchange(active.import_is_due, true)) ++imports_due_;
  if (active.entry->importer->info.uses_requests && !std::exchange(active.may_request, true))
    ++requesters_[LevelOf(active.priority)];
}

void ImportBarrier::StopExpectingImport(ActiveSource& active) {
  if (!std::exchange(active.import_is_due, false)) return;
  assert(imports_due_ > 0);
  --imports_due_;
  if (std::exchange(active.may_request, false)) --requesters_[LevelOf(active.priority)];
  ReleaseReadySources();
}

void ImportBarrier::NoteRaised(const ActiveSource& active, Priority old) {
  assert(old < active.priority);
  if (active.may_request) {
    --requesters_[LevelOf(old)];
    ++requesters_[LevelOf(active.priority)];
  }
  if (active.phase == Phase::kAwaitingRequests)
    awaiting_requests_[LevelOf(active.priority)].push_back(active.path);
}

bool ImportBarrier::RequestsAreIn(Priority priority) const {
  return std::all_of(requesters_.begin() + static_cast<int>(priority), requesters_.end(),
                     [](std::size_t count) { return count == 0; });
}

void ImportBarrier::AwaitRequests(ActiveSource& active) {
  assert(!active.import_is_due);
  active.attempt->plan = nullptr;
  active.phase = Phase::kAwaitingRequests;
  awaiting_requests_[LevelOf(active.priority)].push_back(active.path);
  ReleaseReadySources();
}

void ImportBarrier::AwaitRequestsIfChanged(ActiveSource& active) {
  const StateDigest planned_for =
      active.attempt && active.attempt->plan ? active.attempt->plan->requests : StateDigest::kNone;
  if (planned_for != StateDigest::kNone && planned_for != parts_.project.graph.RequestsDigest(active.path))
    AwaitRequests(active);
}

void ImportBarrier::AwaitAllImports(ActiveSource& active) {
  assert(active.phase == Phase::kImporting);
  active.phase = Phase::kAwaitingImports;
  // Any stale source may turn out to refer to an id that clashes, even one that nobody has asked to be
  // cooked.
  if (awaiting_imports_.empty()) {
    parts_.project.registry.ForEach([&](SourceEntry& entry) {
      if (entry.importer != nullptr && entry.stale && parts_.sources.Find(*entry.path) == nullptr)
        parts_.sources.Join(entry, active.GetDemand());
    });
  }
  awaiting_imports_.push_back(active.path);
  ReleaseReadySources();
}

void ImportBarrier::ReleaseReadySources() {
  parts_.project.AssertLocked();
  if (parts_.sources.IsStopped()) return;
  for (const Priority priority : {Priority::kImmediate, Priority::kNormal, Priority::kBackground}) {
    std::vector<VirtualPath>& awaiting = awaiting_requests_[LevelOf(priority)];
    if (awaiting.empty() || !RequestsAreIn(priority)) continue;
    // A request that is made by id is only in the graph once its maker's edges are up to date.
    parts_.changes.UpdateAllOutdatedEdges();
    if (!RequestsAreIn(priority)) continue;
    for (VirtualPath& path : std::exchange(awaiting, {}))
      parts_.planning.PlanLater(std::move(path), priority, Phase::kAwaitingRequests);
  }
  if (imports_due_ > 0) return;
  for (VirtualPath& path : std::exchange(awaiting_imports_, {})) {
    if (const ActiveSource* active = parts_.sources.Find(path))
      parts_.planning.PlanLater(std::move(path), active->priority, Phase::kAwaitingImports);
  }
}

}  // namespace galley
