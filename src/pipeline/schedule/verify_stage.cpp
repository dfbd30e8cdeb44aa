#include "pipeline/schedule/verify_stage.h"

#include <algorithm>
#include <cassert>

#include "pipeline/graph/edges.h"
#include "pipeline/graph/freshness.h"
#include "pipeline/jobs/reads.h"
#include "pipeline/registry/sidecar_writer.h"
#include "pipeline/schedule/conclusion.h"
#include "pipeline/schedule/scheduler_parts.h"

namespace galley {
namespace {

bool InputsHold(FileTable& files, const VirtualPath& source, const SourceRecord& record) {
  const Result<Hash> present = files.Verify(source);
  if (!present) return present.GetError().code != ErrorCode::kNotFound;
  // A source that could not be read has no content to compare, and has failed for that.
  return (record.content.IsZero() || *present == record.content) &&
         FindChangedRead(files, source, record.reads, AsOf::kNow) == nullptr;
}

/// A source may be queued along with new files that no scan has come to yet. Adds those to `sought`.
bool NamesUnseenFile(const Project& project, const VirtualPath& source, const SourceRecord& record,
                     std::vector<VirtualPath>& sought) {
  const std::size_t before = sought.size();
  for (const VirtualPath& path : FilesNamedBy(project.files, source, record)) {
    const bool is_unseen =
        !project.files.Facts(path).exists && project.sources->Stat(path, Links::kDoNotFollow);
    if (is_unseen && std::count(sought.begin(), sought.end(), path) == 0) sought.push_back(path);
  }
  return sought.size() > before;
}

/// Returns what `LinkSource` gives for a source whose references all stay within it.
SourceLinks LinksWithinSource(const ImportResult& import) {
  SourceLinks links;
  for (const AssetDraft& draft : import.assets) links.slots.emplace_back(draft.references.size());
  return links;
}

}  // namespace

/// What is to be done without the mutex, decided while it is held.
struct VerifyStage::Orders {
  /// The file changed between the scan that gave it a new id and its import, so a scan must give it another.
  bool id_is_outdated = false;
  std::string_view sidecar_suffix;  ///< Empty unless a sidecar is to be created.
  bool concludes = false;
  JobEffort effort;
  std::vector<VirtualPath> sought;
  FetchedRecords target_records;
};

struct VerifyStage::Findings {
  bool inputs_hold = false;
  Result<Stamp> sidecar = Stamp::kNone;
  std::optional<Conclusion> conclusion;
};

void VerifyStage::Verify(ActiveSource& active, ProjectLock lock) {
  Project& project = parts_.project;
  assert(active.phase == Phase::kImporting || active.phase == Phase::kCooking);
  active.phase = Phase::kVerifying;
  const AttemptPtr attempt = active.attempt;
  const PlanPtr plan = attempt->plan;
  assert(plan && plan->cooks_left == 0);
  Orders orders = TakeOrders(active);
  lock.unlock();

  Findings findings = CheckOnDisk(*attempt, *plan, orders);

  lock.lock();
  ActiveSource* current = attempt->IfCurrent(plan);
  if (findings.sidecar && *findings.sidecar != Stamp::kNone) {
    NoteCreatedSidecar(project,
                       current != nullptr ? current->entry : project.registry.FindSource(attempt->path),
                       attempt->path, attempt->source.id, *findings.sidecar);
  }
  if (current == nullptr) return;
  current->sought = std::move(orders.sought);
  if (MustStartOver(*current, findings)) {
    lock.unlock();
    return ScanAndRestart(attempt);
  }

  current->phase = Phase::kLinking;
  current->blocker.reset();
  project.registry.ShareLargeRecords(orders.target_records);
  plan->target_records = std::move(orders.target_records);
  const bool conclusion_holds = findings.conclusion && plan->errors.empty() &&
                                current->effort == orders.effort && !current->entry->HasClashingClaim() &&
                                !NeedsIdWritten(project, *current->entry);
  conclusion_holds ? parts_.linking.SettleAlone(*current, *findings.conclusion)
                   : parts_.linking.SettleWaiting({attempt->path});
  // The locals are large, and are freed after this.
  lock.unlock();
}

VerifyStage::Orders VerifyStage::TakeOrders(const ActiveSource& active) {
  Project& project = parts_.project;
  const Attempt& attempt = *active.attempt;
  const SourceEntry& entry = *active.entry;
  Orders orders{.effort = active.effort, .sought = active.sought};
  if (!attempt.plan->errors.empty()) return orders;

  orders.id_is_outdated =
      !attempt.id_is_from_content && HasOutdatedId(project, entry, attempt.record.content);
  if (attempt.refers_to_others) {
    orders.target_records = project.registry.ListRecordsToFetch(project.graph.Targets(active.path));
    return orders;
  }
  if (project.sidecars == Sidecars::kWritten && !entry.has_sidecar && !entry.follows_stray_sidecar)
    orders.sidecar_suffix = SuffixOfNewSidecar(entry);
  orders.concludes = !attempt.reads_products && !attempt.choices.HasNames() &&
                     (!orders.sidecar_suffix.empty() || !NeedsIdWritten(project, entry));
  return orders;
}

VerifyStage::Findings VerifyStage::CheckOnDisk(const Attempt& attempt, const PlannedCooks& plan,
                                               Orders& orders) {
  Project& project = parts_.project;
  project.AssertUnlocked();
  const SourceEntry& source = attempt.source;
  if (orders.id_is_outdated) project.files.DoubtFile(attempt.path);
  // A source with no id was never imported, so its command has not run.
  const bool tool_holds = !source.importer->is_command || source.id.IsNil() ||
                          attempt.recipe == RecipeDigest(project, *attempt.config, source);
  Findings findings;
  findings.inputs_hold = tool_holds && !orders.id_is_outdated &&
                         InputsHold(project.files, attempt.path, attempt.record) &&
                         !NamesUnseenFile(project, attempt.path, attempt.record, orders.sought);
  // A scan may have given the id to another source meanwhile, and then it must not be written.
  if (!findings.inputs_hold || attempt.abandoned) return findings;

  if (!orders.sidecar_suffix.empty())
    findings.sidecar = CreateSidecar(project, attempt.path, orders.sidecar_suffix, source.id);
  if (orders.concludes && findings.sidecar) {
    const SourceLinks links = LinksWithinSource(attempt.record.import);
    findings.conclusion = Conclude(project, {attempt, plan, source, attempt.recipe, orders.effort, &links});
  }
  orders.target_records.Fetch();
  return findings;
}

/// A source that has started over too often goes on instead, with an error.
bool VerifyStage::MustStartOver(ActiveSource& active, const Findings& findings) {
  PlannedCooks& plan = *active.attempt->plan;
  const bool sidecar_appeared = !findings.sidecar && findings.sidecar.GetError().code == ErrorCode::kExists;
  if (findings.inputs_hold && !plan.product_lost && !sidecar_appeared) return false;
  active.must_import |= findings.inputs_hold && plan.product_lost;
  if (++active.restarts <= ActiveSource::kMostRestarts) return true;
  if (!plan.product_lost)
    plan.Fail({ErrorCode::kSystem, "keeps changing while it is being cooked", "cook again once it is saved"});
  return false;
}

void VerifyStage::ScanAndRestart(const AttemptPtr& attempt) {
  Project& project = parts_.project;
  project.AssertUnlocked();
  // Files may have come or gone, and only a scan can take that in.
  std::vector<VirtualPath> roots;
  AddWithSidecars(project.files, project.files.OnDisk(attempt->path), roots);
  for (const VirtualPath& named : FilesNamedBy(project.files, attempt->path, attempt->record))
    AddWithSidecars(project.files, project.files.OnDisk(named), roots);

  // On the shared pool a loop may run other tasks, which would wait for the locks held here.
  ThreadPool this_thread(0);
  const std::lock_guard scan_lock(project.scan_mutex);
  Scan scan =
      ScanProject(*project.sources, *project.config, std::move(roots), this_thread, project.before_listing);
  project.files.HashChanges(scan, this_thread);

  const ProjectLock lock(project.mutex);
  const ActiveSource* active = parts_.sources.Find(attempt->path);
  const Demand demand = active != nullptr ? active->GetDemand() : Demand{};
  const Survey survey = AbsorbScan(project, std::move(scan), ScanExtent::kChanges, this_thread);
  parts_.changes.Schedule(survey.stale, demand);
  parts_.changes.TakeRemovals(survey, demand);
  if (!attempt->abandoned) parts_.sources.Restart(*attempt->active);
}

}  // namespace galley
