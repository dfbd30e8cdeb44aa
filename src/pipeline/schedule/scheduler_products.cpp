// Scheduler: cooks that read other sources' products wait for those sources, and start over if they change.
#include "pipeline/schedule/scheduler.h"

namespace galley {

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
    std::ranges::copy(project_.graph.Targets(path), std::back_inserter(pending));
  }
  // Sources are cooked roughly in the order of their paths, and the first one found here is the last by path.
  Work* last = nullptr;
  for (SourceEntry* entry : unsettled) {
    Work* target = Find(*entry->path);
    if (target == nullptr || target->phase == Phase::kQueued) target = PullIn(*entry, work);
    if (target == nullptr) continue;
    Raise(*target, work.priority);
    if (last == nullptr) last = target;
  }
  if (last != nullptr) last->waiters.push_back(work.path);
  return last != nullptr;
}

void Scheduler::PlanOnceProductsAreIn(Work& work) {
  work.phase = Phase::kAwaitingProducts;
  PlanLater(work.path, work.priority, Phase::kAwaitingProducts);
}

bool Scheduler::GatherInputs(Work& work, std::vector<std::vector<PlannedInput>>& inputs) {
  SourceRecord& record = work.attempt->record;
  SourceEntry& entry = *project_.registry.FindSource(work.path);
  const SourceLinks links = LinkSource(project_, entry, record, StoredRecords(project_));
  record.links = links.Digest();
  record.product_reads.clear();
  if (!links.HasError()) inputs = PlanInputs(project_, entry, record, links);
  return !links.HasError();
}

bool Scheduler::InputsHaveChanged(const Work& work) {
  const SourceRecord& record = work.attempt->record;
  return record.links && (*record.links != LinkSource(project_, *project_.registry.FindSource(work.path),
                                                      record, StoredRecords(project_))
                                               .Digest() ||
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
