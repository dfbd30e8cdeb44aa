// Scheduler: import, plan and cook.
#include <algorithm>

#include "base/try.h"
#include "pipeline/graph/edges.h"
#include "pipeline/graph/freshness.h"
#include "pipeline/graph/id_clashes.h"
#include "pipeline/graph/planner.h"
#include "pipeline/registry/naming.h"
#include "pipeline/schedule/scheduler.h"

namespace galley {
namespace {

constexpr std::size_t kLargestKeptSource = std::size_t{16} << 10U;

Status CheckSidecar(const Project& project, const SourceEntry& entry, const SidecarChoices& choices) {
  if (choices.error) return *choices.error;
  if (entry.id.IsNil()) return UndecidedClash(project, entry);
  return project.steps.Check(choices.settings);
}

void TakeCook(Attempt& attempt, std::size_t index, const CookJobOutput& output) {
  AssetRecord& asset = attempt.assets[index];
  attempt.product_lost |= output.product_lost;
  if (output.result) {
    asset.cooked = *output.result;
    return;
  }
  const Error& error = output.result.GetError();
  attempt.Fail(asset.origin.empty() ? error : Within(Describe(asset.kind, asset.origin), error));
}

}  // namespace

void Scheduler::Import(const VirtualPath& path) {
  Lock lock(project_.mutex);
  Work* work = Find(path);
  if (work == nullptr || work->phase != Phase::kQueued) return;
  SourceEntry& entry = *project_.registry.FindSource(path);
  const AttemptPtr attempt = BeginAttempt(*work, entry);
  if (const Status usable = CheckSidecar(project_, entry, attempt->choices); !usable) {
    const SourceEntry* stray = project_.registry.FindStraySidecar(entry);
    attempt->Fail(usable.GetError(),
                  project_.files.SidecarOnDisk(stray != nullptr ? *stray->path : path).Text());
    lock.unlock();
    const Result<Hash> content = project_.files.Content(path);
    lock.lock();
    if ((work = Current(path, attempt)) == nullptr) return;
    attempt->record.content = content ? *content : Hash{};
    UpdateEdges(*work, *project_.registry.FindSource(path));
    StopExpectingImport(*work);
    return Verify(*work, lock);
  }

  attempt->import_sharing = SharingOf(entry);
  RunImport(path, attempt, lock);
}

void Scheduler::RunImport(const VirtualPath& path, const AttemptPtr& attempt, Lock& lock) {
  Work* work = Find(path);
  const Registered<Importer>& importer = *project_.registry.FindSource(path)->importer;
  Settings settings = SettingsForStep(attempt->chosen, importer.info);
  if (importer.is_command) settings.Set(kInputPathSetting, path.Text());
  const ImportJob job{path,
                      importer,
                      std::move(settings),
                      attempt->before,
                      work->forced || work->must_import ? Reuse::kForbidden : Reuse::kAllowed,
                      project_.config->job_limits,
                      attempt->abandoned,
                      attempt->import_sharing};
  lock.unlock();
  ImportJobOutput output = RunImportJob(services_, job);
  if (output.source_bytes.size() > kLargestKeptSource) output.source_bytes = Bytes();
  lock.lock();
  if ((work = Current(path, attempt)) == nullptr) return;
  output.must_seek ? SeekImport(*work, std::move(output)) : TakeImport(*work, std::move(output), lock);
}

Scheduler::AttemptPtr Scheduler::BeginAttempt(Work& work, SourceEntry& entry) {
  queue_.Remove(work.path);
  work.phase = Phase::kImporting;
  entry.in_progress = true;
  const AttemptPtr attempt = work.attempt = std::make_shared<Attempt>();
  attempt->id = entry.id;
  attempt->recipe = RecipeDigest(project_, entry);
  attempt->choices = entry.Choices();
  attempt->chosen = project_.config->SettingsFor(work.path, project_.platform);
  ApplyEntries(attempt->choices.settings, project_.platform, attempt->chosen);
  attempt->before = project_.registry.GetRecord(entry);
  attempt->record = {.path = work.path.Text(),
                     .content = project_.files.Facts(work.path).content,
                     .history = attempt->before.history,
                     .import = attempt->before.import,
                     .live = attempt->before.live};
  return attempt;
}

void Scheduler::TakeImport(Work& work, ImportJobOutput output, Lock& lock) {
  Attempt& attempt = *work.attempt;
  work.effort = std::max(work.effort, output.origin);
  work.job_time += output.time;
  attempt.record.content = output.content;
  attempt.record.import_job = std::move(output.recipe);
  attempt.record.reads = std::move(output.reads);
  attempt.source_bytes = std::move(output.source_bytes);
  if (output.result) {
    attempt.record.import = *std::move(output.result);
  } else {
    attempt.Fail(output.result.GetError());
  }
  const SourceEntry& entry = *project_.registry.FindSource(work.path);
  AnnounceSubAssets(entry, attempt.record, DemandOf(work));
  if (attempt.abandoned) return;
  UpdateEdges(work, entry);
  if (attempt.errors.empty()) PullInTargets(work);
  StopExpectingImport(work);
  if (!attempt.errors.empty()) return Verify(work, lock);
  if (entry.HasClashingClaim()) return AwaitAllImports(work);

  const Registered<Cooker>* cooker = project_.steps.CookerFor(attempt.record.import.assets.front().kind);
  // The imports that make requests are also those that bring most sub-assets to light.
  if (!RequestsAreIn(work.priority) && ((cooker != nullptr && cooker->info.uses_requests) ||
                                        RefersToUnknownId(project_, attempt.record.import)))
    return AwaitRequests(work);
  Plan(work, lock);
}

void Scheduler::Plan(Work& work, Lock& lock) {
  UpdateOutdatedEdges(work);
  Attempt& attempt = *work.attempt;
  const bool reads_products = ReadsProducts(project_, attempt.record.import);
  if (reads_products && AwaitProducts(work)) return;
  work.phase = Phase::kCooking;
  attempt.errors.clear();
  attempt.machine_failed = false;
  attempt.cooks_left = 0;
  attempt.requests = project_.graph.RequestsBasis(work.path);
  auto planned =
      PlanAssets(project_, {work.path, attempt.id, attempt.record.import, attempt.chosen, attempt.choices});
  if (!planned) attempt.Fail(planned.GetError());
  std::vector<std::vector<PlannedInput>> inputs;
  const bool can_cook = planned && (!reads_products || GatherInputs(work, inputs));
  attempt.assets = can_cook ? *std::move(planned) : std::vector<AssetRecord>();

  std::unordered_map<Hash, const CookResult*> live;
  for (const AssetRecord& asset : attempt.before.live.assets) live[asset.job.key] = &asset.cooked;
  std::size_t draft = 0;
  for (std::size_t index = 0; index < attempt.assets.size(); ++index) {
    AssetRecord& asset = attempt.assets[index];
    if (index > 0 && asset.variant.empty()) ++draft;
    const std::span<const PlannedInput> reads =
        reads_products ? inputs[draft] : std::span<const PlannedInput>();
    if (!reads.empty()) asset.job.key = HashOfPacked(asset.job.key, DigestOf(reads));
    const auto same = live.find(asset.job.key);
    if (!work.forced && same != live.end() && project_.config->job_limits.inputs.Allow(same->second->needs) &&
        project_.cooked_files.Has(same->second->output)) {
      asset.cooked = *same->second;
    } else {
      StartCook(work, index, attempt.record.import.assets[draft].cook_memory, reads);
    }
  }
  if (attempt.cooks_left == 0) Verify(work, lock);
}

void Scheduler::StartCook(Work& work, std::size_t asset, ByteSize memory,
                          std::span<const PlannedInput> inputs) {
  Attempt& attempt = *work.attempt;
  const AssetRecord& planned = attempt.assets[asset];
  std::shared_ptr<SharedCook>& cook = cooks_[planned.job.key];
  if (cook && cook->job.limits == project_.config->job_limits) {
    services_.pool.Raise(cook->task, work.priority);
  } else {
    cook = std::make_shared<SharedCook>();
    const bool is_source = planned.product == attempt.record.content;
    cook->job = {project_.steps.CookerFor(planned.kind),
                 planned.job.key,
                 planned.job.settings,
                 project_.platform,
                 planned.product,
                 work.path,
                 is_source,
                 is_source ? std::exchange(attempt.source_bytes, {}) : Bytes(),
                 work.forced ? Reuse::kForbidden : Reuse::kAllowed,
                 project_.config->job_limits,
                 {inputs.begin(), inputs.end()},
                 memory};
    if (services_.remote != nullptr) SetSharing(cook->job, *project_.registry.FindSource(work.path));
    cook->priority = work.priority;
    cook->task = Submit(
        work.priority, [this, cook] { Cook(cook); }, memory);
  }
  cook->subscribers.push_back({work.path, work.attempt, attempt.plan_number, asset});
  attempt.cooks.push_back(cook);
  ++attempt.cooks_left;
}

void Scheduler::Cook(const std::shared_ptr<SharedCook>& cook) {
  CookJobOutput output = RunCookJob(services_, cook->job, cook->cancelled);
  if (output.must_seek) return SeekCook(cook);
  if (cook->ran_elsewhere_for && output.origin == ResultOrigin::kStore) {
    output.origin = ResultOrigin::kJob;
    output.time = *cook->ran_elsewhere_for;
  }
  Lock lock(project_.mutex);
  if (const auto found = cooks_.find(cook->job.key); found != cooks_.end() && found->second == cook)
    cooks_.erase(found);
  // The job is put down to the first source that still wants it. The others have it as if from the store.
  bool credited = output.origin != ResultOrigin::kJob || output.product_lost;
  for (const SharedCook::Subscriber& subscriber : std::exchange(cook->subscribers, {})) {
    const AttemptPtr attempt = subscriber.attempt.lock();
    Work* work = Current(subscriber.path, attempt);
    if (work == nullptr) continue;
    work->effort = std::max(work->effort, credited ? ResultOrigin::kStore : ResultOrigin::kJob);
    if (!std::exchange(credited, true)) {
      work->cook_jobs.emplace_back(cook->job.cooker->info.name);
      work->cook_jobs.insert(work->cook_jobs.end(), output.parts.begin(), output.parts.end());
      work->job_time += output.time;
    }
    ImportAgain(output.lost_inputs, *work);
    if (subscriber.plan_number != attempt->plan_number) continue;
    TakeCook(*attempt, subscriber.asset, output);
    if (--attempt->cooks_left == 0) Verify(*work, lock);
  }
}

}  // namespace galley
