#include "pipeline/project_scanner.h"

#include <algorithm>
#include <set>

#include "base/try.h"
#include "pipeline/files/spelling.h"
#include "pipeline/graph/edges.h"
#include "pipeline/new_source.h"
#include "pipeline/publish/reconcile.h"

namespace galley {
namespace {

// More stale sources than this at once is a checkout or a new setting, and must not hold up a save.
constexpr std::size_t kLargestSave = 64;

/// A command that would use a wrong mode for a cache has refused it before any scan. Like the cache's other
/// warnings, this one names no file, so that it does not fail a strict cook.
void WarnOfWrongCacheMode(const ProjectConfig& config, Mailbox& mailbox) {
  if (const Status checked = CheckCacheMode(config.team.cache.mode); !checked) {
    const Error& error = checked.GetError();
    mailbox.Problem(
        {Severity::kWarning, "", 0, error.message + ", so that line of galley.toml is ignored", error.help});
  }
}

}  // namespace

Result<BatchId> ProjectScanner::ScanAll(BatchCallback on_finished, const std::function<void()>& first) {
  const std::lock_guard scan_lock(project_.scan_mutex);
  if (first && state_ != State::kClosed) first();
  const bool was_loaded = state_ != State::kNew;
  GALLEY_ASSIGN(Survey survey, Load());
  ProjectLock lock(project_.mutex, std::defer_lock);
  if (was_loaded) {
    GALLEY_ASSIGN(auto config, LoadConfig(project_));
    survey = Absorb(Walk({VirtualPath()}, *config), config, ScanExtent::kEverything, lock);
  } else {
    lock.lock();
  }
  const Demand demand{Priority::kNormal, {mailbox_.OpenBatch(on_finished)}};
  Queue(survey, demand);
  return Release(demand.batches.front());
}

Result<AssetId> ProjectScanner::Enqueue(std::string_view path, Priority priority, ImportCallback on_finished,
                                        Reuse reuse) {
  const std::lock_guard scan_lock(project_.scan_mutex);
  ProjectLock lock(project_.mutex, std::defer_lock);
  const std::string text(path);
  GALLEY_ASSIGN(const Survey survey, LookAt({&text, 1}, lock));
  const Result<SourceEntry*> entry = FindSource(path);
  if (entry) scheduler_.Schedule(**entry, {priority}, on_finished, reuse);
  Queue(survey, {priority});
  if (!entry) return Within(text, entry.GetError());
  (*entry)->id_is_handed_out = true;
  return (*entry)->id;
}

Result<BatchId> ProjectScanner::EnqueueBatch(std::span<const std::string> paths, Priority priority,
                                             BatchCallback on_finished) {
  const std::lock_guard scan_lock(project_.scan_mutex);
  ProjectLock lock(project_.mutex, std::defer_lock);
  GALLEY_ASSIGN(const Survey survey, LookAt(paths, lock));
  const Demand demand{priority, {mailbox_.OpenBatch(on_finished)}};
  for (const std::string& path : paths) {
    if (const Result<SourceEntry*> entry = FindSource(path)) {
      scheduler_.Schedule(**entry, demand);
    } else {
      mailbox_.JoinBatch(demand.batches.front());
      ++results_.failed;
      const Diagnostic refusal{Severity::kError, path, 0, entry.GetError().message, entry.GetError().help};
      mailbox_.Finished({.path = path, .outcome = ImportOutcome::kFailed, .diagnostics = {refusal}},
                        {.batches = demand.batches});
    }
  }
  Queue(survey, demand);
  return Release(demand.batches.front());
}

bool ProjectScanner::TakeChanges(std::vector<VirtualPath> paths,
                                 const std::vector<VirtualPath>& being_written, ScanExtent extent,
                                 YoungFiles young_files) {
  const std::lock_guard scan_lock(project_.scan_mutex);
  if (state_ != State::kLoaded) return true;
  std::shared_ptr<const ProjectConfig> config = project_.config;
  if (extent == ScanExtent::kEverything) {
    if (auto loaded = LoadConfig(project_)) {
      config = *std::move(loaded);
      paths = {VirtualPath()};
    } else {
      const Error& error = loaded.GetError();
      mailbox_.Problem(
          {Severity::kError, "", 0, error.message + "; the last good settings stay in use", error.help});
      extent = ScanExtent::kChanges;
    }
  }
  Scan scan = Walk(std::move(paths), *config);
  const auto has_young = [](const Scan::Piece& piece) {
    return std::ranges::any_of(piece.files, &Scan::File::young);
  };
  if (young_files == YoungFiles::kWaitFor && std::ranges::any_of(scan.pieces, has_young)) return false;
  scan.unreadable.insert(scan.unreadable.end(), being_written.begin(), being_written.end());

  ProjectLock lock(project_.mutex, std::defer_lock);
  const Survey survey = Absorb(std::move(scan), std::move(config), extent, lock);
  Queue(survey, {survey.stale.size() > kLargestSave ? Priority::kNormal : Priority::kImmediate});
  return true;
}

bool ProjectScanner::RetryMachineFailures() {
  const std::lock_guard lock(project_.mutex);
  if (state_ != State::kLoaded || std::exchange(failures_at_last_retry_, results_.failed) == results_.failed)
    return false;
  std::vector<VirtualPath> failed;
  project_.registry.ForEach([&](const SourceEntry& entry) {
    const bool lacks_sidecar = project_.sidecars == Sidecars::kFrozen && entry.claimed != entry.id;
    if (entry.failed && !entry.stale && entry.inputs == StateDigest::kNone && !lacks_sidecar)
      failed.push_back(*entry.path);
  });
  scheduler_.Schedule(failed, {});
  return !failed.empty();
}

ProjectScanner::State ProjectScanner::Close() {
  const std::scoped_lock lock(project_.scan_mutex, project_.mutex);
  scheduler_.Stop();
  return state_.exchange(State::kClosed);
}

/// What the first scan finds, or nothing if that has been done.
Result<Survey> ProjectScanner::Load() {
  assert(project_.scan_mutex.IsHeldByThisThread());
  if (state_ == State::kClosed) return Invalid("the coordinator is closed");
  if (state_ == State::kLoaded) return Survey{};
  GALLEY_TRY(has_every_importer_);

  const TraceScope traced(services_.trace, "scan");
  const std::lock_guard manifest_lock(project_.manifest_mutex);
  GALLEY_ASSIGN(Survey survey, LoadProject(project_, services_.pool));
  has_every_importer_ = CheckNoImporterIsMissing(survey);
  GALLEY_TRY(has_every_importer_);
  const bool matched = !project_.manifest_needs_sync;
  for (VirtualPath& path : ReconcileOutputs(project_, services_.store))
    survey.stale.push_back(std::move(path));
  for (const Diagnostic& problem : project_.files.Problems()) mailbox_.Problem(problem);
  WarnOfWrongCacheMode(*project_.config, mailbox_);
  project_.is_loaded = true;
  state_ = State::kLoaded;
  publisher_.Start(matched);
  return survey;
}

Scan ProjectScanner::Walk(std::vector<VirtualPath> roots, const ProjectConfig& config) {
  assert(project_.scan_mutex.IsHeldByThisThread());
  project_.AssertUnlocked();
  for (VirtualPath& link : project_.files.LinksInto(roots)) roots.push_back(std::move(link));
  return ScanProject(*project_.sources, config, std::move(roots), services_.pool, project_.before_listing);
}

Survey ProjectScanner::Absorb(Scan scan, std::shared_ptr<const ProjectConfig> config, ScanExtent extent,
                              ProjectLock& lock) {
  const std::vector<Diagnostic> known = project_.files.Problems();
  project_.files.HashChanges(scan, services_.pool);
  lock.lock();
  if (config->team.cache.mode != project_.config->team.cache.mode) WarnOfWrongCacheMode(*config, mailbox_);
  project_.SetConfig(std::move(config));
  Survey survey = AbsorbScan(project_, std::move(scan), extent, services_.pool);
  std::unordered_set<Hash> told;
  for (const Diagnostic& problem : known) told.insert(HashOfPacked(problem));
  for (const Diagnostic& problem : project_.files.Problems()) {
    if (!told.contains(HashOfPacked(problem))) mailbox_.Problem(problem);
  }
  return survey;
}

/// Brings the registry up to date on `paths`, and on all that they are known to read or refer to.
Result<Survey> ProjectScanner::LookAt(std::span<const std::string> paths, ProjectLock& lock) {
  project_.script_inputs.Doubt();
  GALLEY_ASSIGN(const Survey first, Load());
  std::vector<VirtualPath> pending;
  for (const std::string& text : paths) {
    if (auto path = VirtualPath::Parse(text); path && !path->IsRoot()) pending.push_back(*std::move(path));
  }

  lock.lock();
  scheduler_.TakeRemovals(first, {});
  std::set<VirtualPath> seen;
  std::vector<VirtualPath> roots;
  while (!pending.empty()) {
    const VirtualPath spelled = std::move(pending.back());
    pending.pop_back();
    const VirtualPath path = Composed(spelled);
    if (!seen.insert(path).second) continue;
    const VirtualPath on_disk = project_.files.Facts(path).exists ? project_.files.OnDisk(path) : spelled;
    AddWithSidecars(project_.files, on_disk, roots);
    SourceEntry* entry = project_.registry.FindSource(path);
    if (entry == nullptr || !entry->has_edges) continue;
    for (VirtualPath& named : FilesNamedBy(project_.files, path, project_.registry.GetRecord(*entry)))
      pending.push_back(std::move(named));
  }
  lock.unlock();
  return Absorb(Walk(std::move(roots), *project_.config), project_.config, ScanExtent::kChanges, lock);
}

Result<SourceEntry*> ProjectScanner::FindSource(std::string_view text) {
  project_.AssertLocked();
  const std::optional<VirtualPath> path = VirtualPath::Parse(Composed(text));
  if (!path) return Invalid("is outside the project", "give a path relative to the project's folder");
  if (SourceEntry* entry = project_.registry.FindSource(*path)) return entry;
  GALLEY_TRY(CheckCanBeSource(project_.steps, *project_.config, *path));
  if (const auto working = project_.working_files.find(*path); working != project_.working_files.end()) {
    if (const std::optional<Diagnostic>& note = working->second) return NotFound(note->message, note->help);
    return NotFound("is an include, and no asset itself", "name a source that includes it");
  }
  return NotFound("is not a file of the project");
}

void ProjectScanner::Queue(const Survey& survey, const Demand& demand) {
  scheduler_.Schedule(survey.stale, demand);
  scheduler_.TakeRemovals(survey, demand);
}

/// The batch ends after the next publication at the earliest, so that its removals are in the manifest.
BatchId ProjectScanner::Release(BatchId batch) {
  results_.batches.push_back(batch);
  scheduler_.IsIdle() ? results_.Hurry() : results_.changed.notify_all();
  return batch;
}

}  // namespace galley
