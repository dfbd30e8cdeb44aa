#include "pipeline/schedule/change_propagator.h"

#include <cassert>

#include "pipeline/graph/edges.h"
#include "pipeline/graph/freshness.h"
#include "pipeline/jobs/reads.h"
#include "pipeline/schedule/scheduler_parts.h"

namespace galley {

void ChangePropagator::Schedule(SourceEntry& entry, const Demand& demand, ImportCallback callback,
                                Reuse reuse) {
  ActiveSource* active = parts_.sources.Join(entry, demand, callback);
  if (active == nullptr) return;
  const bool newly_forced = reuse == Reuse::kForbidden && !std::exchange(active->effort.forced, true);
  if (active->attempt) newly_forced ? parts_.sources.Restart(*active) : Reconsider(*active);
}

void ChangePropagator::Schedule(std::span<const VirtualPath> sources, const Demand& demand) {
  // A first cook queues every source here. Each look-up would miss the cache, so they are begun ahead.
  constexpr std::size_t kLookAhead = 8;
  Registry& registry = parts_.project.registry;
  if (sources.size() > kLookAhead) parts_.sources.Reserve(sources.size());
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (index + kLookAhead < sources.size()) {
      registry.Prefetch(sources[index + kLookAhead]);
      parts_.sources.Prefetch(sources[index + kLookAhead]);
    }
    if (SourceEntry* entry = registry.FindSource(sources[index])) Schedule(*entry, demand);
  }
}

/// Starts the source over if its attempt no longer matches its inputs, or plans it again if only its requests
/// differ.
void ChangePropagator::Reconsider(ActiveSource& active) {
  Project& project = parts_.project;
  const Attempt& attempt = *active.attempt;
  const bool is_importing = active.phase == Phase::kImporting;

  // An attempt that is not prepared has not read its source yet, and its recipe follows from its copies.
  const bool is_prepared = attempt.is_prepared;
  const Hash recipe =
      is_prepared ? attempt.PresentRecipe() : RecipeDigest(project, *attempt.config, attempt.source);
  const Hash read = !is_prepared ? Hash() : is_importing ? attempt.scanned_content : attempt.record.content;
  const Hash content = project.files.Facts(active.path).content;
  if ((!content.IsZero() && !read.IsZero() && content != read) ||
      recipe != RecipeDigest(project, *active.entry))
    return parts_.sources.Restart(active);
  if (is_importing) return;

  if (FindChangedRead(project.files, active.path, attempt.record.reads, AsOf::kLastScan) != nullptr)
    return parts_.sources.Restart(active);
  UpdateEdges(active);
  parts_.barrier.AwaitRequestsIfChanged(active);
}

void ChangePropagator::TakeRemovals(const Survey& survey, const Demand& demand) {
  std::vector<VirtualPath> waiters;
  for (const VirtualPath& path : survey.not_sources) {
    ActiveSource* active = parts_.sources.Find(path);
    if (active == nullptr) continue;
    waiters.insert(waiters.end(), active->waiters.begin(), active->waiters.end());
    parts_.sources.Drop(*active);
  }
  for (const RemovedSource& removed : survey.removed) {
    ++parts_.results.unfinished;
    parts_.results.items.push_back({{.path = removed.path.Text(),
                                     .id = removed.id,
                                     .outcome = ImportOutcome::kRemoved,
                                     .manifest_changed = true}});
  }
  if (!survey.removed.empty() && (demand.priority == Priority::kImmediate || survey.stale.empty()))
    parts_.results.Hurry();

  // The waiters go on in a task, so that the caller can first queue what the same survey found stale.
  for (const VirtualPath& waiter : waiters) {
    const ActiveSource* active = parts_.sources.Find(waiter);
    if (active == nullptr) continue;
    parts_.tasks.Submit(active->priority, [this, waiter] {
      const ProjectLock lock(parts_.project.mutex);
      parts_.linking.SettleWaiting({waiter});
    });
  }
}

bool ChangePropagator::Cancel(const VirtualPath& path) {
  ActiveSource* active = parts_.sources.Find(path);
  if (active == nullptr) return false;
  const Priority priority = active->priority;
  std::vector<VirtualPath> waiters = std::move(active->waiters);
  const bool had_begun = active->attempt != nullptr;
  parts_.sources.Drop(*active);
  if (had_begun && !parts_.sources.IsStopped()) {
    // Its edges go back to those of its record, and so do the requests that it made.
    std::vector<VirtualPath> affected = Recheck(parts_.project, {&path, 1});
    std::erase(affected, path);
    Schedule(affected, {priority});
  }
  parts_.linking.SettleWaiting(std::move(waiters));
  return true;
}

void ChangePropagator::UpdateEdges(ActiveSource& active) {
  Project& project = parts_.project;
  assert(active.phase != Phase::kQueued);
  active.edges_are_outdated = false;
  // Only the requests on these sources have changed. Checking all else about a large one, each time that one
  // of its thousands of users is imported, would take most of a cook.
  for (const VirtualPath& path :
       project.graph.SetEdges(active.path, EdgesOf(project, *active.entry, active.attempt->record))) {
    SourceEntry* asked = path != active.path ? project.registry.FindSource(path) : nullptr;
    if (asked == nullptr) continue;
    const bool is_stale = asked->stale || (asked->requests != StateDigest::kNone &&
                                           asked->requests != project.graph.RequestsDigest(path));
    if (ActiveSource* theirs = is_stale ? parts_.sources.Join(*asked, active.GetDemand()) : nullptr)
      parts_.barrier.AwaitRequestsIfChanged(*theirs);
  }
}

void ChangePropagator::UpdateOutdatedEdges(ActiveSource& active) {
  // In the middle of a scan's changes, a source may have gone and not have been dropped yet.
  if (active.edges_are_outdated && active.attempt && !active.import_is_due &&
      parts_.project.registry.FindSource(active.path) != nullptr)
    UpdateEdges(active);
}

void ChangePropagator::UpdateAllOutdatedEdges() {
  for (const VirtualPath& path : std::exchange(with_outdated_edges_, {})) {
    if (ActiveSource* active = parts_.sources.Find(path)) UpdateOutdatedEdges(*active);
  }
}

void ChangePropagator::AnnounceSubAssets(const SourceEntry& entry, const SourceRecord& record,
                                         const Demand& demand) {
  std::vector<VirtualPath> settled;
  for (const AssetId id : parts_.project.sub_assets.Update(entry, record)) {
    for (VirtualPath& path : parts_.project.graph.Followers(IdTopic(id))) {
      // A source that is under way may name thousands of ids, so its edges wait until they are next needed.
      ActiveSource* active = parts_.sources.Find(path);
      if (active == nullptr) {
        settled.push_back(std::move(path));
      } else if (!std::exchange(active->edges_are_outdated, true)) {
        with_outdated_edges_.push_back(std::move(path));
      }
    }
  }
  if (!settled.empty()) Schedule(Recheck(parts_.project, settled), demand);
}

void ChangePropagator::RecheckFollowers(std::span<const Topic> topics, const Demand& demand) {
  std::vector<VirtualPath> followers;
  for (const Topic topic : topics) {
    const std::vector<VirtualPath> more = parts_.project.graph.Followers(topic);
    followers.insert(followers.end(), more.begin(), more.end());
  }
  // A follower that is stale will see the change when its own turn to link comes.
  std::erase_if(followers, [&](const VirtualPath& path) {
    const SourceEntry* follower = parts_.project.registry.FindSource(path);
    return follower == nullptr || follower->stale;
  });
  if (!followers.empty()) Schedule(Recheck(parts_.project, followers), demand);
}

}  // namespace galley
