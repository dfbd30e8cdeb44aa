#include "pipeline/schedule/publisher.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/publish/reconcile.h"

namespace galley {
namespace {

using namespace std::chrono_literals;

// A batch is published at intervals. Writing the whole manifest again never takes more than a tenth of its
// time.
constexpr auto kShortestInterval = 250ms;
constexpr int kIntervalPerCost = 10;

constexpr auto kTidyInterval = 1s;
constexpr auto kGracePeriod = 30s;

}  // namespace

void Publisher::Start(bool registry_matches_manifest) {
  if (registry_matches_manifest) saved_digest_ = project_.manifest.Digest();
  folder_stamp_ = FolderStamp();
  if (options_.makes_previews)
    project_.manifest.ForEach([&](const ManifestAsset& asset) { previewer_.Offer(asset); });
  next_publication_ = options_.now() + kShortestInterval;
  next_tidying_ = options_.now() + kTidyInterval;
  if (options_.has_thread) thread_ = std::thread([this] { Run(); });
}

void Publisher::Stop() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(project_.mutex);
    stopping_ = true;
    results_.changed.notify_all();
  }
  thread_.join();
}

Status Publisher::Finish() {
  Stop();
  if (is_abandoned_) return {};
  const TraceScope traced(services_.trace, "finish");
  const Status published = Publish(ManifestForm::kFolded);
  if (options_.makes_previews) previewer_.Finish(project_.manifest);
  GALLEY_TRY(published);
  if (found_damage_) GALLEY_TRY(Publish(ManifestForm::kFolded));
  const std::lock_guard manifest_lock(project_.manifest_mutex);
  GALLEY_TRY(project_.cooked_files.Sweep(project_.manifest, Grace::kNone));
  std::unique_lock lock(project_.mutex);
  const ChangedEntries entries = project_.registry.BeginSave(RowSelection::kChanged);
  lock.unlock();
  AddRows(entries, RowSelection::kChanged);
  return SaveRegistry();
}

void Publisher::Run() {
  ProjectLock lock(project_.mutex);
  while (!stopping_) {
    if (const std::optional<Clock::time_point> next = Advance(lock)) results_.changed.wait_until(lock, *next);
  }
}

void Publisher::RunDueWork() {
  assert(!options_.has_thread);
  ProjectLock lock(project_.mutex);
  while (!Advance(lock)) {
  }
}

/// Does one thing that is due, and releases the lock meanwhile. If nothing is due, returns when to look
/// again.
std::optional<Publisher::Clock::time_point> Publisher::Advance(ProjectLock& lock) {
  const Clock::time_point now = options_.now();
  const bool has_news = !results_.IsEmpty() || !project_.manifest_changes.empty() ||
                        project_.registry.IsDamaged() || manifest_unwritten_;
  const bool is_urgent = std::exchange(results_.urgent, false);
  if (has_news && !is_urgent && now < next_publication_) return next_publication_;
  if (!has_news && now < next_tidying_) return next_tidying_;

  const bool is_idle = scheduler_.IsIdle();
  lock.unlock();
  if (has_news) {
    const bool had_failed = failing_;
    const Status published = Publish(ManifestForm::kAny);
    if (!published && !had_failed)
      mailbox_.Problem({Severity::kError, "", 0, published.GetError().message, published.GetError().help});
    next_publication_ =
        options_.now() + std::max<Clock::duration>(published ? kShortestInterval : kTidyInterval,
                                                   kIntervalPerCost * manifest_cost_);
  } else if (is_idle) {
    Tidy();
  }
  next_tidying_ = options_.now() + kTidyInterval;
  lock.lock();
  return std::nullopt;
}

Status Publisher::Publish(ManifestForm form) {
  const TraceScope traced(services_.trace, "publish");
  const std::lock_guard manifest_lock(project_.manifest_mutex);
  const bool was_intact = project_.manifest.IsIntact();
  if (!was_intact) project_.manifest.Load();

  ProjectLock lock(project_.mutex);
  results_.urgent = false;
  ++project_.publications_begun;
  if (!was_intact) project_.manifest_needs_sync = true;
  const bool rebuild = project_.registry.IsDamaged();
  if (project_.manifest_needs_sync || rebuild)
    scheduler_.Schedule(SyncManifest(project_), {.batches = results_.batches});
  std::list<PendingResults::Item> items = std::exchange(results_.items, {});
  const std::vector<BatchId> batches = std::exchange(results_.batches, {});
  ManifestChanges changes = std::exchange(project_.manifest_changes, {});
  const RowSelection selection = rebuild ? RowSelection::kAll : RowSelection::kChanged;
  ChangedEntries entries = project_.registry.BeginSave(selection, std::move(spare_entries_));
  const bool is_idle = scheduler_.IsIdle();
  Status published = rebuild ? project_.registry_file->Reset() : Status();
  project_.registry.SetDamaged(!published);
  lock.unlock();

  // A game sees the new manifest at once, but nobody is told of success until the new sidecars are safe.
  std::future<Status> syncing = project_.unsynced_sidecars.StartSync();
  if (!changes.empty()) sweeps_due_ = 2;
  for (const ManifestChange& change : changes) {
    const auto* asset = std::get_if<OwnedAsset>(&change);
    if (asset != nullptr && options_.makes_previews && form == ManifestForm::kAny)
      previewer_.Offer(asset->View());
  }
  project_.manifest.Apply(std::move(changes));
  const Clock::time_point start = options_.now();
  const Status written = project_.manifest.Write(form);
  manifest_cost_ = options_.now() - start;
  manifest_unwritten_ = !written;
  folder_stamp_ = FolderStamp();
  AddRows(entries, selection);
  entries.entries.clear();
  spare_entries_ = is_idle ? ChangedEntries() : std::move(entries);
  if (published) published = services_.store.Commit();
  // The registry vouches for the sidecars that it lists, so it must not reach the disk before they do.
  const Status synced = syncing.get();
  if (published && written) published = SaveRegistry();
  const Status delivered = written ? synced : written;
  if (!delivered) published = delivered;
  failing_ = !published;
  Post(std::move(items), batches, delivered);
  return published;
}

void Publisher::AddRows(const ChangedEntries& entries, RowSelection selection) {
  project_.AssertUnlocked();
  if (selection == RowSelection::kAll) {
    unsaved_ = {};
    saved_digest_ = {};
  }
  const auto append = [&](Table table, std::vector<Row> more) {
    std::vector<Row>& all = unsaved_[static_cast<std::size_t>(table)];
    all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
  };
  entries.AddRows(unsaved_[static_cast<std::size_t>(Table::kSources)]);
  unsaved_[static_cast<std::size_t>(Table::kRecords)] = project_.registry.RecordRows();
  append(Table::kFiles, project_.files.TakeChangedRows(selection));
  append(Table::kOutputs, project_.cooked_files.TakeChangedRows(selection));
}

Status Publisher::SaveRegistry() {
  const Hash digest = project_.manifest.Digest();
  if (digest != saved_digest_ || !unsaved_[static_cast<std::size_t>(Table::kSources)].empty()) {
    unsaved_[static_cast<std::size_t>(Table::kFacts)] = FactsOf(project_);
  }
  const Status saved = project_.registry_file->Write(unsaved_);
  found_damage_ = !saved && saved.GetError().code == ErrorCode::kInvalid;
  if (!saved && !found_damage_) return saved;
  ProjectLock lock(project_.mutex);
  if (found_damage_) {
    project_.registry.SetDamaged(true);
    return {};
  }
  const PackedRecords to_free = project_.registry.EndSave();
  lock.unlock();
  unsaved_ = {};
  saved_digest_ = digest;
  return {};
}

void Publisher::Post(std::list<PendingResults::Item> items, const std::vector<BatchId>& batches,
                     const Status& published) {
  {
    const std::lock_guard lock(project_.mutex);
    project_.publications_ended = project_.publications_begun;
  }
  for (PendingResults::Item& item : items) {
    if (!published && item.event.manifest_changed) {
      item.event.outcome = ImportOutcome::kFailed;
      item.event.diagnostics.push_back(
          {Severity::kError, item.event.path, 0, published.GetError().message, published.GetError().help});
    }
    ++(item.event.outcome == ImportOutcome::kFailed ? results_.failed : results_.completed);
    mailbox_.Finished(std::move(item.event), std::move(item.recipients));
  }
  results_.unfinished -= items.size();
  for (const BatchId batch : batches) mailbox_.ReleaseBatch(batch);
  mailbox_.Wake();
}

void Publisher::Tidy() {
  const bool sweep = sweeps_due_ > 0 && options_.now() >= next_sweep_;
  if (!sweep && FolderStamp() == folder_stamp_) return;
  const std::lock_guard manifest_lock(project_.manifest_mutex);
  if (sweep) {
    --sweeps_due_;
    next_sweep_ = options_.now() + kGracePeriod;
    // A file that will not go is tried again at the end, which reports it.
    (void)project_.cooked_files.Sweep(project_.manifest, Grace::kUntilNextSweep);
  }
  // Someone else has been at the folder, or may have been while galley was writing there too.
  folder_stamp_ = FolderStamp();
  project_.cooked_files.Survey(services_.pool, Access::kReadWrite);
  const std::lock_guard lock(project_.mutex);
  scheduler_.Schedule(MendMissingOutputs(project_, services_.store), {});
  manifest_unwritten_ = !project_.manifest.IsIntact();
}

Stamp Publisher::FolderStamp() const {
  const Result<FileInfo> info = project_.game_data->Stat({}, Links::kFollow);
  return info ? StampOf(*info) : Stamp::kNone;
}

}  // namespace galley
