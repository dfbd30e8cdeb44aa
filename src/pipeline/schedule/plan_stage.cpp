#include "pipeline/schedule/plan_stage.h"

#include <cassert>

#include "pipeline/graph/planner.h"
#include "pipeline/live_results.h"
#include "pipeline/schedule/scheduler_parts.h"

namespace galley {

void PlanStage::Plan(ActiveSource& active, ProjectLock lock) {
  Project& project = parts_.project;
  assert(active.phase >= Phase::kImporting && active.phase <= Phase::kAwaitingProducts &&
         !active.import_is_due);
  parts_.changes.UpdateOutdatedEdges(active);
  const AttemptPtr attempt = active.attempt;
  if (attempt->reads_products && AwaitProducts(active)) return;

  active.phase = Phase::kPlanning;
  const PlanPtr plan = attempt->plan = std::make_shared<PlannedCooks>();
  plan->requests = project.graph.RequestsDigest(active.path);
  Surroundings surroundings{.requests = project.graph.RequestsOn(active.path),
                            .reuse = active.effort.forced ? Reuse::kForbidden : Reuse::kAllowed,
                            .source_bytes = std::exchange(attempt->source_bytes, {})};
  if (attempt->reads_products) GatherInputs(active, surroundings);
  const std::vector<std::string> set = project.sets.OthersWith(*active.entry);
  lock.unlock();

  auto planned = PlanAssets(project, {attempt->path, attempt->source.id, attempt->record.import,
                                      *attempt->config, attempt->choices, surroundings.requests, set});
  if (!planned) plan->Fail(planned.GetError());
  if (planned && surroundings.can_link) plan->assets = *std::move(planned);
  const std::vector<NeededCook> cooks = FindNeededCooks(*attempt, *plan, surroundings);

  lock.lock();
  if (ActiveSource* current = attempt->IfCurrent(plan))
    parts_.cooking.Start(*current, cooks, std::move(lock));
}

/// Takes each asset's result from the live version if its key is the same, and describes a job for each
/// other.
std::vector<NeededCook> PlanStage::FindNeededCooks(const Attempt& attempt, PlannedCooks& plan,
                                                   Surroundings& surroundings) const {
  Project& project = parts_.project;
  project.AssertUnlocked();
  const JobLimits& limits = attempt.config->job_limits;
  const Platform platform = attempt.config->BaseOf(project.platform);
  std::unordered_map<Hash, const CookResult*> live;
  for (const AssetRecord& asset : attempt.before.live.assets) live[asset.job.key] = &asset.cooked;

  std::vector<NeededCook> cooks;
  std::size_t draft = 0;
  for (std::size_t index = 0; index < plan.assets.size(); ++index) {
    AssetRecord& asset = plan.assets[index];
    if (index > 0 && asset.variant.empty()) ++draft;
    const std::span<const PlannedInput> reads =
        attempt.reads_products ? surroundings.inputs[draft] : std::span<const PlannedInput>();
    if (!reads.empty()) asset.job.key = HashOfPacked(asset.job.key, DigestOf(reads));
    const auto same = live.find(asset.job.key);
    if (surroundings.reuse == Reuse::kAllowed && same != live.end() &&
        same->second->HoldsWith(platform, asset.spare_settings) && limits.inputs.Allow(same->second->needs) &&
        project.cooked_files.Has(same->second->output)) {
      asset.cooked = *same->second;
      continue;
    }

    const bool is_source = asset.product == attempt.record.content;
    cooks.push_back({index, std::make_shared<SharedCook>()});
    CookJob& job = cooks.back().cook->job;
    job = {project.steps.CookerFor(asset.kind),
           asset.job.key,
           asset.job.settings,
           platform,
           asset.product,
           attempt.path,
           is_source,
           is_source ? std::exchange(surroundings.source_bytes, {}) : Bytes(),
           surroundings.reuse,
           limits,
           {reads.begin(), reads.end()},
           attempt.record.import.assets[draft].cook_memory};
    job.spare_settings = asset.spare_settings;
    if (parts_.services.remote == nullptr) continue;
    if (IsCookShared(*job.cooker->step, job.memory, !is_source && IsImportShared(project, attempt.source)))
      job.sharing = Sharing::kSeekFirst;
    job.needs_tool = job.cooker->step->RunsOutsideProgram(job.settings);
  }
  return cooks;
}

void PlanStage::PlanLater(VirtualPath path, Priority priority, Phase from) {
  parts_.tasks.Submit(priority, [this, path = std::move(path), from] {
    ProjectLock lock(parts_.project.mutex);
    ActiveSource* active = parts_.sources.Find(path);
    if (active != nullptr && active->phase == from) Plan(*active, std::move(lock));
  });
}

void PlanStage::PlanOnceProductsAreIn(ActiveSource& active) {
  assert(active.phase == Phase::kAwaitingProducts || active.phase == Phase::kLinking);
  active.phase = Phase::kAwaitingProducts;
  active.attempt->plan = nullptr;
  PlanLater(active.path, active.priority, Phase::kAwaitingProducts);
}

/// Makes the source wait for a stale source that it leads to. Returns false if there is nothing to wait for.
bool PlanStage::AwaitProducts(ActiveSource& active) {
  Project& project = parts_.project;
  active.phase = Phase::kAwaitingProducts;
  std::unordered_set<VirtualPath> seen;
  std::vector<SourceEntry*> unsettled;
  for (std::vector<VirtualPath> pending = project.graph.Targets(active.path); !pending.empty();) {
    const VirtualPath path = std::move(pending.back());
    pending.pop_back();
    // A source that refers back would wait for this one in turn. Linking names the cycle.
    if (path == active.path) return false;
    SourceEntry* entry = project.registry.FindSource(path);
    if (entry == nullptr || !seen.insert(path).second) continue;
    if (entry->stale) unsettled.push_back(entry);
    std::ranges::copy(project.graph.Targets(path), std::back_inserter(pending));
  }

  // Sources are cooked roughly in the order of their paths, and the first one found here is the last by path.
  ActiveSource* last = nullptr;
  for (SourceEntry* entry : unsettled) {
    ActiveSource* target = parts_.sources.Find(*entry->path);
    if (target == nullptr || target->phase == Phase::kQueued) target = parts_.sources.PullIn(*entry, active);
    if (target == nullptr) continue;
    parts_.sources.Raise(*target, active.priority);
    if (last == nullptr) last = target;
  }
  if (last != nullptr) last->waiters.push_back(active.path);
  return last != nullptr;
}

void PlanStage::GatherInputs(ActiveSource& active, Surroundings& surroundings) {
  Project& project = parts_.project;
  SourceRecord& record = active.attempt->record;
  const SourceLinks links = LinkSource(project, *active.entry, record, StoredRecords(project));
  record.links = links.Digest();
  record.product_reads.clear();
  surroundings.can_link = !links.HasError();
  if (surroundings.can_link) surroundings.inputs = PlanInputs(project, *active.entry, record, links);
}

bool PlanStage::ProductsHaveChanged(const ActiveSource& active) {
  Project& project = parts_.project;
  const SourceRecord& record = active.attempt->record;
  return record.links &&
         (*record.links != LinkSource(project, *active.entry, record, StoredRecords(project)).Digest() ||
          FindChangedProduct(project, record.product_reads));
}

}  // namespace galley
