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
  if (makes_previews_)
    project_.manifest.ForEach([&](const ManifestAsset& asset) { previewer_.Offer(asset); });
  thread_ = std::thread([this] { Run(); });
}

void Publisher::Stop() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(project_.mutex);
    stopping_ = true;
    outbox_.changed.notify_all();
  }
  thread_.join();
}

Status Publisher::Finish() {
  Stop();
  if (is_abandoned_) return {};
  const TraceScope traced(services_.trace, "finish");
  const Status published = Publish(ManifestForm::kFolded);
  if (makes_previews_) previewer_.Finish(project_.manifest);
  GALLEY_TRY(published);
  if (found_damage_) GALLEY_TRY(Publish(ManifestForm::kFolded));
  const std::lock_guard manifest_lock(project_.manifest_mutex);
  GALLEY_TRY(project_.cooked_files.Sweep(project_.manifest, Grace::kNone));
  std::unique_lock lock(project_.mutex);
  TakeRows(RowSelection::kChanged);
  lock.unlock();
  return SaveRegistry();
}

void Publisher::Run() {
  Clock::time_point due = Clock::now() + kShortestInterval;
  std::unique_lock lock(project_.mutex);
  while (!stopping_) {
    const bool has_news = !outbox_.IsEmpty() || !project_.manifest_changes.empty() ||
                          project_.registry.IsDamaged() || manifest_unwritten_;
    if (has_news && (outbox_.urgent || Clock::now() >= due)) {
      lock.unlock();
      const bool had_failed = failing_;
      const Status published = Publish(ManifestForm::kAny);
      if (!published && !had_failed)
        mailbox_.Problem({Severity::kError, "", 0, published.GetError().message, published.GetError().help});
      due = Clock::now() + std::max<Clock::duration>(published ? kShortestInterval : kTidyInterval,
                                                     kIntervalPerCost * manifest_cost_);
      lock.lock();
      continue;
    }
    outbox_.urgent = false;
    const auto woke = outbox_.changed.wait_until(lock, has_news ? due : Clock::now() + kTidyInterval);
    if (woke == std::cv_status::timeout && !has_news && scheduler_.IsIdle()) {
      lock.unlock();
      Tidy();
      lock.lock();
    }
  }
}

Status Publisher::Publish(ManifestForm form) {
  const TraceScope traced(services_.trace, "publish");
  const std::lock_guard manifest_lock(project_.manifest_mutex);
  std::unique_lock lock(project_.mutex);
  outbox_.urgent = false;
  if (!project_.manifest.IsIntact()) {
    project_.manifest.Load();
    project_.manifest_needs_sync = true;
  }
  const bool rebuild = project_.registry.IsDamaged();
  if (project_.manifest_needs_sync || rebuild)
    scheduler_.Schedule(SyncManifest(project_), {.batches = outbox_.batches});
  std::vector<Outbox::Item> items = std::exchange(outbox_.items, {});
  const std::vector<BatchId> batches = std::exchange(outbox_.batches, {});
  ManifestChanges changes = std::exchange(project_.manifest_changes, {});
  TakeRows(rebuild ? RowSelection::kAll : RowSelection::kChanged);
  Status published = rebuild ? project_.registry_file->Reset() : Status();
  project_.registry.SetDamaged(!published);
  lock.unlock();

  // A game sees the new manifest at once, but nobody is told of success until the new sidecars are safe.
  std::future<Status> syncing = project_.unsynced_sidecars.StartSync();
  if (!changes.empty()) sweeps_due_ = 2;
  for (const ManifestChange& change : changes) {
    const auto* asset = std::get_if<OwnedAsset>(&change);
    if (asset != nullptr && makes_previews_ && form == ManifestForm::kAny) previewer_.Offer(asset->View());
  }
  project_.manifest.Apply(std::move(changes));
  const Clock::time_point start = Clock::now();
  const Status written = project_.manifest.Write(form);
  manifest_cost_ = Clock::now() - start;
  manifest_unwritten_ = !written;
  folder_stamp_ = FolderStamp();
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

void Publisher::TakeRows(RowSelection selection) {
  if (selection == RowSelection::kAll) {
    unsaved_ = {};
    saved_digest_ = {};
  }
  const auto append = [&](Table table, std::vector<Row> more) {
    std::vector<Row>& all = unsaved_[static_cast<std::size_t>(table)];
    all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
  };
  project_.registry.TakeChangedRows(selection, unsaved_);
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
  const std::lock_guard lock(project_.mutex);
  if (found_damage_) {
    project_.registry.SetDamaged(true);
    return {};
  }
  project_.registry.ForgetWritten();
  unsaved_ = {};
  saved_digest_ = digest;
  return {};
}

void Publisher::Post(std::vector<Outbox::Item> items, const std::vector<BatchId>& batches,
                     const Status& published) {
  {
    const std::lock_guard lock(project_.mutex);
    for (const Outbox::Item& item : items) {
      SourceEntry* entry = project_.registry.Find(VirtualPath::Trusted(item.event.path));
      if (entry != nullptr && entry->unpublished > 0 && item.event.outcome != ImportOutcome::kRemoved)
        --entry->unpublished;
    }
  }
  for (Outbox::Item& item : items) {
    if (!published && item.event.manifest_changed) {
      item.event.outcome = ImportOutcome::kFailed;
      item.event.diagnostics.push_back(
          {Severity::kError, item.event.path, 0, published.GetError().message, published.GetError().help});
    }
    ++(item.event.outcome == ImportOutcome::kFailed ? outbox_.failed : outbox_.completed);
    mailbox_.Finished(std::move(item.event), std::move(item.audience));
  }
  outbox_.unfinished -= items.size();
  for (const BatchId batch : batches) mailbox_.ReleaseBatch(batch);
  mailbox_.Wake();
}

void Publisher::Tidy() {
  const bool sweep = sweeps_due_ > 0 && Clock::now() >= next_sweep_;
  if (!sweep && FolderStamp() == folder_stamp_) return;
  const std::lock_guard manifest_lock(project_.manifest_mutex);
  if (sweep) {
    --sweeps_due_;
    next_sweep_ = Clock::now() + kGracePeriod;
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
