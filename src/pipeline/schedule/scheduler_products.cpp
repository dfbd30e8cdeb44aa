// Scheduler: cooks that read other sources' products wait for those sources, and start over if they change.
#include "pipeline/schedule/scheduler.h"

namespace galley {
namespace {

SourceLinks LinksToLiveVersions(Project& project, const SourceEntry& entry, const SourceRecord& record) {
  return LinkSource(project, entry, record,
                    [&](SourceEntry& other) { return project.registry.GetRecord(other); });
}

}  // namespace

bool Scheduler::AwaitProducts(Work& work) {
  work.phase = Phase::kAwaitingProducts;
  work.attempt->requests = Basis::kNone;
  std::unordered_set<VirtualPath> seen;
  std::vector<SourceEntry*> unsettled;
  for (std::vector<VirtualPath> pending = project_.graph.Targets(work.path); !pending.empty();) {
    const VirtualPath path = std::move(pending.back());
    pending.pop_back();
    // What refers back would wait for this in turn. Linking names the cycle.
    if (path == work.path) return false;
    SourceEntry* entry = project_.registry.FindSource(path);
    if (entry == nullptr || !seen.insert(path).second) continue;
    if (entry->stale) unsettled.push_back(entry);
    std::ranges::move(project_.graph.Targets(path), std::back_inserter(pending));
  }
  Work* last = nullptr;
  for (SourceEntry* entry : unsettled) {
    Work* target = Find(*entry->path);
    if (target == nullptr || target->phase == Phase::kQueued) target = PullIn(*entry, work);
    if (target == nullptr) continue;
    Raise(*target, work.priority);
    last = target;
  }
  if (last != nullptr) last->waiters.push_back(work.path);
  return last != nullptr;
}

void Scheduler::PlanOnceProductsAreIn(Work& work) {
  work.phase = Phase::kAwaitingProducts;
  Submit(work.priority, [this, path = work.path] {
    Lock lock(project_.mutex);
    Work* waiting = Find(path);
    if (waiting != nullptr && waiting->phase == Phase::kAwaitingProducts) Plan(*waiting, lock);
  });
}

bool Scheduler::GatherInputs(Work& work, std::vector<std::vector<PlannedInput>>& inputs) {
  SourceRecord& record = work.attempt->record;
  const SourceEntry& entry = *project_.registry.FindSource(work.path);
  const SourceLinks links = LinksToLiveVersions(project_, entry, record);
  record.links = links.Digest();
  record.product_reads.clear();
  if (!links.HasError()) inputs = PlanInputs(project_, entry, record, links);
  return !links.HasError();
}

bool Scheduler::InputsHaveChanged(const Work& work) {
  const SourceRecord& record = work.attempt->record;
  return record.links &&
         (*record.links !=
              LinksToLiveVersions(project_, *project_.registry.FindSource(work.path), record).Digest() ||
          FindChangedProduct(project_, record.product_reads));
}

void Scheduler::ImportAgain(std::span<const VirtualPath> sources, const Work& needer) {
  for (const VirtualPath& path : sources) {
    SourceEntry* entry = project_.registry.FindSource(path);
    Work* work = entry != nullptr && path != needer.path ? PullIn(*entry, needer) : nullptr;
    if (work != nullptr && !std::exchange(work->must_import, true) && work->attempt) Restart(*work);
  }
}

}  // namespace galley
