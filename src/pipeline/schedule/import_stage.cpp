#include "pipeline/schedule/import_stage.h"

#include <algorithm>
#include <cassert>

#include "pipeline/graph/edges.h"
#include "pipeline/graph/freshness.h"
#include "pipeline/graph/id_clashes.h"
#include "pipeline/live_results.h"
#include "pipeline/registry/naming.h"
#include "pipeline/schedule/scheduler_parts.h"

namespace galley {
namespace {

constexpr std::size_t kLargestKeptSource = std::size_t{16} << 10U;

bool RefersToOthers(const ImportResult& import) {
  if (std::ranges::all_of(import.assets, [](const AssetDraft& draft) { return draft.references.empty(); }))
    return false;
  const DraftIndex drafts(import);
  return std::ranges::any_of(import.assets, [&](const AssetDraft& draft) {
    return !std::ranges::all_of(
        draft.references, [&](const Reference& each) { return drafts.FindWithinSource(each).has_value(); });
  });
}

}  // namespace

void ImportStage::Import(const VirtualPath& path) {
  Project& project = parts_.project;
  // A source that was dropped and queued again may be reached by its old task first.
  parts_.sources.LeaveQueue(path);
  const auto attempt = std::make_shared<Attempt>();
  attempt->path = path;

  ProjectLock lock(project.mutex);
  ActiveSource* active = parts_.sources.FindInOrder(path);
  if (active == nullptr || active->phase != Phase::kQueued) return;
  parts_.sources.Prefetch(path);
  SourceEntry& entry = *active->entry;
  Begin(*active, attempt);

  if (entry.id.IsNil()) {
    // The recipe and the error both name the rival for the id, which only the registry knows.
    Prepare(*attempt, project.registry.GetRecord(entry), RecipeDigest(project, entry));
    const Error error = attempt->choices.error.value_or(UndecidedClash(project, entry));
    lock.unlock();
    return Refuse(attempt, error, path);
  }
  const SourceEntry* stray = project.registry.FindStraySidecar(entry);
  const VirtualPath stray_path = stray != nullptr ? *stray->path : VirtualPath();
  SourceRecord before = project.UnlockAndReadRecord(entry, lock);

  Prepare(*attempt, std::move(before), RecipeDigest(project, *attempt->config, attempt->source));
  const Status usable = attempt->choices.error ? *attempt->choices.error
                                               : project.steps.Check(attempt->choices, *attempt->config);
  if (!usable) return Refuse(attempt, usable.GetError(), stray_path.IsRoot() ? path : stray_path);
  const bool is_shared = parts_.services.remote != nullptr && IsImportShared(project, attempt->source);
  RunJob(attempt, is_shared ? Sharing::kSeekFirst : Sharing::kNone);
}

/// Copies what the attempt needs of the project, so that it can be prepared and imported without the mutex.
void ImportStage::Begin(ActiveSource& active, const AttemptPtr& attempt) {
  assert(active.import_is_due && !active.attempt &&
         active.entry == parts_.project.registry.FindSource(active.path));
  active.phase = Phase::kImporting;
  active.entry->in_progress = true;
  active.attempt = attempt;
  attempt->active = &active;
  attempt->source = *active.entry;
  attempt->source.path = &attempt->path;
  attempt->config = parts_.project.config;
  attempt->import_reuse = active.effort.forced || active.must_import ? Reuse::kForbidden : Reuse::kAllowed;
}

void ImportStage::Prepare(Attempt& attempt, SourceRecord before, const Hash& recipe) const {
  const Project& project = parts_.project;
  attempt.recipe = recipe;
  attempt.scanned_content = project.files.Facts(attempt.path).content;
  attempt.choices = attempt.source.Choices();
  attempt.chosen = attempt.config->SettingsFor(attempt.path, project.platform, attempt.choices);
  attempt.before = std::move(before);
  attempt.record = {.path = attempt.path.Text(),
                    .history = attempt.before.history,
                    .set = attempt.source.set,
                    .import = attempt.before.import,
                    .live = attempt.before.live};
  attempt.is_prepared = true;
}

/// Fails a source for a fault in its sidecar, without importing it.
void ImportStage::Refuse(const AttemptPtr& attempt, const Error& error, const VirtualPath& sidecar_owner) {
  Project& project = parts_.project;
  auto failure = std::make_shared<PlannedCooks>();
  failure->Fail(error, project.files.SidecarOnDisk(sidecar_owner).Text());
  const Result<Hash> content = project.files.Content(attempt->path);
  attempt->record.content = content ? *content : Hash{};

  ProjectLock lock(project.mutex);
  if (attempt->abandoned) return;
  ActiveSource& active = *attempt->active;
  parts_.changes.UpdateEdges(active);
  parts_.barrier.StopExpectingImport(active);
  attempt->plan = std::move(failure);
  parts_.verifying.Verify(active, std::move(lock));
}

void ImportStage::RunJob(const AttemptPtr& attempt, Sharing sharing) {
  parts_.project.AssertUnlocked();
  const Registered<Importer>& importer = *attempt->source.importer;
  Settings settings = SettingsForStep(attempt->chosen, importer.info);
  settings.values.merge(importer.step->SettingsFromPath(attempt->path.Text()).values);
  if (importer.is_command) settings.Set(kInputPathSetting, attempt->path.Text());
  const ImportJob job{attempt->path,         importer,
                      std::move(settings),   attempt->before,
                      attempt->import_reuse, attempt->config->job_limits,
                      attempt->abandoned,    sharing};
  ImportJobOutput output = RunImportJob(parts_.services, job);
  if (output.source_bytes.size() > kLargestKeptSource) output.source_bytes = Bytes();
  output.must_seek ? SeekElsewhere(attempt, std::move(output)) : TakeResult(attempt, std::move(output));
}

/// Asks other machines for an import that the local store lacks. The job then runs again, and finds it or
/// does it.
void ImportStage::SeekElsewhere(const AttemptPtr& attempt, ImportJobOutput missed) {
  const auto run_again = [this, attempt](std::optional<std::chrono::microseconds> ran_for) {
    ProjectLock lock(parts_.project.mutex);
    if (attempt->abandoned) return;
    JobEffort& effort = attempt->active->effort;
    if (ran_for) effort.origin = ResultOrigin::kJob;
    effort.job_time += ran_for.value_or(std::chrono::microseconds());
    lock.unlock();
    RunJob(attempt, Sharing::kSought);
  };
  ProjectLock lock(parts_.project.mutex);
  if (attempt->abandoned) return;
  const Priority priority = attempt->active->priority;
  lock.unlock();
  parts_.services.remote->SeekImport(
      {attempt->path, attempt->source.importer, std::move(missed.recipe), missed.content,
       attempt->before.reads, attempt->config->job_limits},
      priority, parts_.tasks.ResumeLater(priority, parts_.sources.ImportMemory(attempt->path), run_again));
}

void ImportStage::TakeResult(const AttemptPtr& attempt, ImportJobOutput output) {
  Project& project = parts_.project;
  SourceRecord& record = attempt->record;
  record.content = output.content;
  record.import_job = std::move(output.recipe);
  record.importer_is_command = attempt->source.importer->is_command;
  record.reads = std::move(output.reads);
  PlanPtr failure;
  bool cook_uses_requests = false;
  if (output.result) {
    record.import = *std::move(output.result);
    attempt->refers_to_others = RefersToOthers(record.import);
    attempt->reads_products = ReadsProducts(project, record.import);
    attempt->id_is_from_content =
        attempt->source.claimed != attempt->source.id &&
        attempt->source.id == DeriveSourceId(attempt->config->id_namespace, attempt->path, record.content);
    const Registered<Cooker>* cooker = project.steps.CookerFor(record.import.assets.front().kind);
    cook_uses_requests = cooker != nullptr && cooker->info.uses_requests;
  } else {
    failure = std::make_shared<PlannedCooks>();
    failure->Fail(output.result.GetError());
  }

  ProjectLock lock(project.mutex);
  if (attempt->abandoned) return;
  ActiveSource& active = *attempt->active;
  assert(active.phase == Phase::kImporting);
  attempt->source_bytes = std::move(output.source_bytes);
  active.effort.origin = std::max(active.effort.origin, output.origin);
  active.effort.job_time += output.time;

  parts_.changes.AnnounceSubAssets(*active.entry, record, active.GetDemand());
  if (attempt->abandoned) return;
  parts_.changes.UpdateEdges(active);
  if (!failure && attempt->refers_to_others) PullInTargets(active);
  parts_.barrier.StopExpectingImport(active);
  if (failure) {
    attempt->plan = std::move(failure);
    return parts_.verifying.Verify(active, std::move(lock));
  }
  if (active.entry->HasClashingClaim()) return parts_.barrier.AwaitAllImports(active);

  // The imports that make requests are also those that bring most sub-assets to light.
  if (!parts_.barrier.RequestsAreIn(active.priority) &&
      (cook_uses_requests || RefersToUnknownId(project, record.import)))
    return parts_.barrier.AwaitRequests(active);
  parts_.planning.Plan(active, std::move(lock));
}

/// Starts work on the sources that this one refers to and will have to wait for.
void ImportStage::PullInTargets(const ActiveSource& active) {
  Registry& registry = parts_.project.registry;
  // Pulling a source in can set edges, so the list is copied.
  for (const VirtualPath& target : std::vector(parts_.project.graph.Targets(active.path))) {
    SourceEntry* entry = registry.FindSource(target);
    if (entry == nullptr || target == active.path) continue;
    // Two new sources that refer to each other can only come right together.
    const bool may_need_this =
        entry->failed && entry->live_count == 0 && entry->has_edges && registry.ShareRecord(*entry)->links;
    if (entry->stale || may_need_this) parts_.sources.PullIn(*entry, active);
  }
}

}  // namespace galley
