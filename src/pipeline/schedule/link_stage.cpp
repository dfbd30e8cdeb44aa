#include "pipeline/schedule/link_stage.h"

#include <algorithm>
#include <cassert>

#include "pipeline/schedule/scheduler_parts.h"

namespace galley {

void LinkStage::SettleWaiting(std::vector<VirtualPath> sources) {
  for (std::size_t next = 0; next < sources.size(); ++next) {
    ActiveSource* active = parts_.sources.Find(sources[next]);
    if (active != nullptr && active->phase == Phase::kAwaitingProducts)
      parts_.planning.PlanOnceProductsAreIn(*active);
    if (active == nullptr || active->phase != Phase::kLinking) continue;
    // If the group stops short, this source looks again, and finds what it must now wait for.
    if (!SettleGroup(ReadyGroup(*active), sources)) sources.push_back(sources[next]);
  }
}

void LinkStage::SettleAlone(ActiveSource& active, Conclusion& conclusion) {
  assert(parts_.project.graph.Targets(active.path).empty());
  std::vector<VirtualPath> waiters = std::move(active.waiters);
  Finish(active, conclusion);
  SettleWaiting(std::move(waiters));
}

/// Returns the unsettled sources that `active` leads to, each after those that it refers to, and ending with
/// `active` itself. If one of them is not cooked yet, this makes `active` wait for that one instead, and
/// returns nothing.
std::vector<VirtualPath> LinkStage::ReadyGroup(ActiveSource& active) {
  Project& project = parts_.project;
  struct Frame {
    ActiveSource* source;
    std::vector<VirtualPath> targets;
  };
  const auto frame_of = [&](ActiveSource& each) {
    parts_.changes.UpdateOutdatedEdges(each);
    const PlanPtr& plan = each.attempt->plan;
    return Frame{
        &each, !plan || plan->errors.empty() ? project.graph.Targets(each.path) : std::vector<VirtualPath>()};
  };
  std::vector<Frame> stack = {frame_of(active)};
  if (stack.back().targets.empty()) return {active.path};

  SourceSet seen = {&active};
  std::vector<VirtualPath> group;
  while (!stack.empty()) {
    if (stack.back().targets.empty()) {
      group.push_back(stack.back().source->path);
      stack.pop_back();
      continue;
    }
    SourceEntry* entry = project.registry.FindSource(stack.back().targets.back());
    stack.back().targets.pop_back();
    if (entry == nullptr || !entry->stale) continue;
    ActiveSource* target = parts_.sources.Find(*entry->path);
    if (target == nullptr || target->phase == Phase::kQueued) target = parts_.sources.PullIn(*entry, active);
    if (target == nullptr || !seen.insert(target).second) continue;
    ActiveSource* blocker = target->phase != Phase::kLinking ? target : KnownBlockerOf(*target, active);
    if (blocker == nullptr) {
      stack.push_back(frame_of(*target));
      continue;
    }
    // The blocker may be waiting for this source, not knowing that the two form a cycle.
    if (blocker->phase == Phase::kAwaitingProducts &&
        project.graph.AreInOneLoop(blocker->path, blocker->path))
      parts_.planning.PlanOnceProductsAreIn(*blocker);
    const ActiveSource::Blocker hint{blocker->path, project.graph.LostTargetCount()};
    for (const Frame& frame : stack) frame.source->blocker = std::make_unique<ActiveSource::Blocker>(hint);
    parts_.sources.Raise(*blocker, active.priority);
    // Each source of a long chain of new ones writes its sidecar in turn. If all the rest waited for the one
    // that is writing, they would all be woken each time. So they wait for the next in line, unless that
    // could make two sources of a cycle wait for each other.
    ActiveSource* next_in_line = stack.size() > 1 ? stack[1].source : target;
    const bool waits_in_line = blocker->phase == Phase::kWriting && next_in_line != blocker &&
                               !project.graph.AreInOneLoop(active.path, next_in_line->path);
    (waits_in_line ? next_in_line : blocker)->waiters.push_back(active.path);
    return {};
  }
  return group;
}

/// Returns a source that `linking` is known to lead to and that is still being cooked, or null if it takes a
/// search to tell. Without this shortcut, each source of a long chain would walk the whole chain.
ActiveSource* LinkStage::KnownBlockerOf(ActiveSource& linking, const ActiveSource& asker) {
  const std::uint64_t lost_target_count = parts_.project.graph.LostTargetCount();
  std::vector<ActiveSource*> trail;
  ActiveSource* next = &linking;
  while (next != nullptr && next->phase == Phase::kLinking) {
    // Each hint is taken away as it is followed, so the walk cannot go round in a circle.
    const std::unique_ptr<ActiveSource::Blocker> hint = std::exchange(next->blocker, nullptr);
    if (next == &asker || !hint || hint->lost_target_count != lost_target_count) return nullptr;
    trail.push_back(next);
    next = parts_.sources.Find(hint->path);
  }
  if (next == nullptr || next->phase == Phase::kQueued) return nullptr;
  const ActiveSource::Blocker found{next->path, lost_target_count};
  for (ActiveSource* passed : trail) passed->blocker = std::make_unique<ActiveSource::Blocker>(found);
  return next;
}

/// Settles the sources in order, and adds their waiters to `woken`. Returns false if it stops short, at a
/// source that must first write files, or that settling an earlier one has started over.
bool LinkStage::SettleGroup(std::span<const VirtualPath> group, std::vector<VirtualPath>& woken) {
  for (std::size_t index = 0; index < group.size(); ++index) {
    ActiveSource* active = parts_.sources.Find(group[index]);
    if (active == nullptr || active->phase != Phase::kLinking) return false;
    if (parts_.planning.ProductsHaveChanged(*active)) {
      woken.insert(woken.end(), active->waiters.begin(), active->waiters.end());
      parts_.planning.PlanOnceProductsAreIn(*active);
      continue;
    }
    const std::optional<SourceLinks> links = Link(*active, {});
    if (links && parts_.writing.HasFilesToWrite(*active, *links)) {
      StartWrites(*active, *links, group.subspan(index + 1));
      return false;
    }
    woken.insert(woken.end(), active->waiters.begin(), active->waiters.end());
    const Attempt& attempt = *active->attempt;
    Conclusion conclusion =
        Conclude(parts_.project, {attempt, *attempt.plan, *active->entry, attempt.PresentRecipe(),
                                  active->effort, links ? &*links : nullptr});
    Finish(*active, conclusion);
  }
  return true;
}

/// Has the files written for `first`, and for each source in the rest of its group that is going to link.
/// Taking them one at a time would make every source of a long chain of new ones look again after each.
void LinkStage::StartWrites(ActiveSource& first, const SourceLinks& links,
                            std::span<const VirtualPath> rest) {
  std::vector<WriteStage::Order> orders = {{&first, links.builtins}};
  SourceSet failing;
  for (const VirtualPath& path : rest) {
    ActiveSource* active = parts_.sources.Find(path);
    if (active == nullptr || active->phase != Phase::kLinking) break;
    const std::optional<SourceLinks> theirs = Link(*active, failing);
    if (!theirs || theirs->HasError() || parts_.planning.ProductsHaveChanged(*active)) {
      failing.insert(active);
    } else if (parts_.writing.HasFilesToWrite(*active, *theirs)) {
      orders.push_back({active, theirs->builtins});
    }
  }
  parts_.writing.Start(std::move(orders));
}

/// Links the source as if the other cooked sources had settled, all but those in `failing`. Returns nothing
/// if the source has failed already.
std::optional<SourceLinks> LinkStage::Link(const ActiveSource& active, const SourceSet& failing) {
  Project& project = parts_.project;
  assert(active.phase == Phase::kLinking);
  const PlannedCooks& plan = *active.attempt->plan;
  if (!plan.errors.empty()) return std::nullopt;
  const RecordLookup lookup = [&](SourceEntry& other) -> SharedRecord {
    // A source with no assets could not link before its cooks, so it must not seem to now.
    const ActiveSource* cooked = plan.assets.empty() ? nullptr : parts_.sources.Find(*other.path);
    if (cooked == nullptr || cooked->phase != Phase::kLinking || !cooked->attempt->plan->errors.empty() ||
        failing.contains(cooked))
      return project.registry.ShareRecord(other, &plan.target_records);
    return std::make_shared<const IndexedRecord>(SourceRecord{
        .import = cooked->attempt->record.import, .live = {.assets = cooked->attempt->plan->assets}});
  };
  return LinkSource(project, *active.entry, active.attempt->record, lookup);
}

void LinkStage::Finish(ActiveSource& active, Conclusion& conclusion) {
  assert(active.phase == Phase::kLinking);
  SourceEntry& entry = *active.entry;
  const std::vector<Topic> changed = Commit(parts_.project, entry, *active.attempt, conclusion);
  if (!conclusion.record.product_reads.empty()) parts_.changes.UpdateEdges(active);

  const Demand demand = active.GetDemand();
  PendingResults& results = parts_.results;
  conclusion.result.front().event.cook_jobs = std::move(active.cook_jobs);
  conclusion.result.front().recipients = std::move(active.recipients);
  if (results.IsEmpty()) results.changed.notify_all();
  results.items.splice(results.items.end(), conclusion.result);
  if (active.priority == Priority::kImmediate) results.Hurry();
  parts_.sources.Remove(active);

  parts_.changes.AnnounceSubAssets(entry, conclusion.record, demand);
  parts_.changes.RecheckFollowers(changed, demand);
  if (parts_.sources.IsEmpty()) RecheckClashes(demand);
}

/// A clash stops being an error when the last reference to its id has gone, which any import may bring about.
void LinkStage::RecheckClashes(const Demand& demand) {
  std::vector<Topic> claims;
  for (const SourceEntry* clashing : parts_.project.registry.ClashingSources())
    claims.push_back(ClaimTopic(clashing->claimed));
  std::ranges::sort(claims);
  claims.erase(std::unique(claims.begin(), claims.end()), claims.end());
  parts_.changes.RecheckFollowers(claims, demand);
}

}  // namespace galley
