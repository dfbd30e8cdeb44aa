// Scheduler: verify, wait for references, and hand over for publishing.
#include <algorithm>

#include "pipeline/graph/edges.h"
#include "pipeline/graph/freshness.h"
#include "pipeline/jobs/reads.h"
#include "pipeline/registry/sidecar_writer.h"
#include "pipeline/schedule/conclusion.h"
#include "pipeline/schedule/scheduler.h"

namespace galley {
namespace {

constexpr unsigned kMostRestarts = 16;

bool InputsHold(FileTable& files, const VirtualPath& source, const Hash& content,
                std::span<const RecordedRead> reads) {
  const Result<Hash> present = files.Verify(source);
  if (!present) return present.GetError().code != ErrorCode::kNotFound;
  // A source that could not be read has no content to compare, and has failed for that.
  return (content.IsZero() || *present == content) &&
         FindChangedRead(files, source, reads, AsOf::kNow) == nullptr;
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

bool RefersToOthers(const ImportResult& import) {
  const DraftIndex drafts(import);
  return std::ranges::any_of(import.assets, [&](const AssetDraft& draft) {
    return !std::ranges::all_of(
        draft.references, [&](const Reference& each) { return drafts.FindWithinSource(each).has_value(); });
  });
}

}  // namespace

void Scheduler::Verify(Work& work, Lock& lock) {
  work.phase = Phase::kVerifying;
  const VirtualPath path = work.path;
  const AttemptPtr attempt = work.attempt;
  const std::uint32_t plan_number = attempt->plan_number;
  const SourceEntry& entry = *project_.registry.FindSource(path);
  // With nothing to link, nothing more can fail. So the sidecar is made here, where many threads can do it at
  // once.
  const bool makes_sidecar = project_.sidecars == Sidecars::kWritten && attempt->errors.empty() &&
                             !entry.has_sidecar && !entry.follows_stray_sidecar &&
                             !RefersToOthers(attempt->record.import);
  const VirtualPath sidecar_file = makes_sidecar ? OwnSidecarPath(project_, entry) : VirtualPath();
  // The file changed between the scan that gave it a new id and its import, so a scan must give it another.
  const bool id_is_outdated =
      attempt->errors.empty() && HasOutdatedId(project_, entry, attempt->record.content);
  if (id_is_outdated) project_.files.DoubtFile(path);
  const bool product_lost = attempt->product_lost;
  const bool tool_holds = !entry.importer->is_command || attempt->recipe == RecipeDigest(project_, entry);
  std::vector<VirtualPath> sought = work.sought;

  lock.unlock();
  const bool inputs_hold = tool_holds && !id_is_outdated &&
                           InputsHold(project_.files, path, attempt->record.content, attempt->record.reads) &&
                           !NamesUnseenFile(project_, path, attempt->record, sought);
  const Result<Stamp> sidecar =
      inputs_hold && makes_sidecar ? CreateSidecar(project_, sidecar_file, attempt->id) : Stamp::kNone;
  lock.lock();

  Work* current = Current(path, attempt);
  SourceEntry* now = project_.registry.FindSource(path);
  if (sidecar && *sidecar != Stamp::kNone && now != nullptr && now->id == attempt->id)
    NoteCreatedSidecar(project_, *now, sidecar_file, *sidecar);
  if (current == nullptr || attempt->plan_number != plan_number) return;

  current->sought = std::move(sought);
  const bool sidecar_appeared = !sidecar && sidecar.GetError().code == ErrorCode::kExists;
  if (!inputs_hold || product_lost || sidecar_appeared) {
    current->must_import |= inputs_hold && product_lost;
    if (++current->restarts <= kMostRestarts) return Retry(path, attempt, lock);
    if (!product_lost)
      attempt->Fail(
          {ErrorCode::kSystem, "keeps changing while it is being cooked", "cook again once it is saved"});
  }
  current->phase = Phase::kLinking;
  current->blocker.reset();
  SettleWaiting({path});
}

void Scheduler::Retry(const VirtualPath& path, const AttemptPtr& attempt, Lock& lock) {
  // Files may have come or gone, and only a scan can take that in.
  std::vector<VirtualPath> roots;
  AddWithSidecars(project_.files, project_.files.OnDisk(path), roots);
  for (const VirtualPath& named : FilesNamedBy(project_.files, path, attempt->record))
    AddWithSidecars(project_.files, project_.files.OnDisk(named), roots);
  lock.unlock();
  // On the shared pool a loop may run other tasks, which would wait for the locks held here.
  ThreadPool this_thread(0);
  const std::lock_guard scan_lock(project_.scan_mutex);
  Scan scan = ScanProject(*project_.sources, *project_.config, std::move(roots), this_thread,
                          project_.before_listing);
  lock.lock();

  const Work* work = Find(path);
  const Demand demand = work != nullptr ? DemandOf(*work) : Demand{};
  const Survey survey = AbsorbScan(project_, std::move(scan), Extent::kChanges, this_thread);
  Schedule(survey.stale, demand);
  TakeRemovals(survey, demand);
  if (Work* still = Current(path, attempt)) Restart(*still);
}

void Scheduler::PullInTargets(const Work& work) {
  // Pulling a source in can set edges, so the list is copied.
  for (const VirtualPath& target : std::vector(project_.graph.Targets(work.path))) {
    SourceEntry* entry = project_.registry.FindSource(target);
    if (entry == nullptr || target == work.path) continue;
    // Two new sources that refer to each other can only come right together.
    const bool may_need_this = entry->failed && entry->live_count == 0 && entry->has_edges &&
                               project_.registry.ShareRecord(*entry)->links;
    if (entry->stale || may_need_this) PullIn(*entry, work);
  }
}

Work* Scheduler::PullIn(SourceEntry& target, const Work& needer) {
  Work* pulled = Join(target, DemandOf(needer));
  if (pulled != nullptr && pulled->phase == Phase::kQueued && queue_.Remove(pulled->path)) AdmitNow(*pulled);
  return pulled;
}

void Scheduler::SettleWaiting(std::vector<VirtualPath> sources) {
  for (std::size_t next = 0; next < sources.size(); ++next) {
    Work* work = Find(sources[next]);
    if (work != nullptr && work->phase == Phase::kAwaitingProducts) PlanOnceProductsAreIn(*work);
    if (work == nullptr || work->phase != Phase::kLinking) continue;
    for (const VirtualPath& path : ReadyGroup(*work)) {
      // Settling one can start another over. The rest then look again.
      Work* ready = Find(path);
      if (ready == nullptr || ready->phase != Phase::kLinking) {
        sources.push_back(sources[next]);
        break;
      }
      sources.insert(sources.end(), ready->waiters.begin(), ready->waiters.end());
      Settle(*ready);
    }
  }
}

std::vector<VirtualPath> Scheduler::ReadyGroup(Work& work) {
  // Depth first through the unsettled sources that `work` refers to. It waits for the first one that is not
  // cooked yet. Sources that wait for each other are all cooked, so they are found and settle together.
  struct Frame {
    Work* work;
    std::vector<VirtualPath> targets;
  };
  const auto frame_of = [&](Work& each) {
    UpdateOutdatedEdges(each);
    return Frame{
        &each, each.attempt->errors.empty() ? project_.graph.Targets(each.path) : std::vector<VirtualPath>()};
  };
  std::vector<Frame> stack = {frame_of(work)};
  if (stack.back().targets.empty()) return {work.path};
  std::unordered_set<const Work*> seen = {&work};
  std::vector<VirtualPath> group;
  while (!stack.empty()) {
    if (stack.back().targets.empty()) {
      group.push_back(stack.back().work->path);
      stack.pop_back();
      continue;
    }
    SourceEntry* entry = project_.registry.FindSource(stack.back().targets.back());
    stack.back().targets.pop_back();
    if (entry == nullptr || !entry->stale) continue;
    Work* target = Find(*entry->path);
    if (target == nullptr || target->phase == Phase::kQueued) target = PullIn(*entry, work);
    if (target == nullptr || !seen.insert(target).second) continue;
    Work* blocker = target->phase != Phase::kLinking ? target : KnownBlockerOf(*target, work);
    if (blocker == nullptr) {
      stack.push_back(frame_of(*target));
      continue;
    }
    // It may be waiting for this one, not knowing that the two form a cycle.
    if (blocker->phase == Phase::kAwaitingProducts &&
        project_.graph.AreInOneLoop(blocker->path, blocker->path))
      PlanOnceProductsAreIn(*blocker);
    for (const Frame& frame : stack) frame.work->blocker = {blocker->path, project_.graph.LostTargetCount()};
    Raise(*blocker, work.priority);
    blocker->waiters.push_back(work.path);
    return {};
  }
  return group;
}

/// Returns a source that `linking` is known to lead to and that is still being cooked, or null if it takes a
/// search to tell. Without this shortcut, each source of a long chain would walk the whole chain.
Work* Scheduler::KnownBlockerOf(Work& linking, const Work& asker) {
  const std::uint64_t lost_target_count = project_.graph.LostTargetCount();
  std::vector<Work*> trail;
  Work* next = &linking;
  while (next != nullptr && next->phase == Phase::kLinking) {
    // Each hint is taken away as it is followed, so the walk cannot go round in a circle.
    const std::optional<Work::Blocker> hint = std::exchange(next->blocker, std::nullopt);
    if (next == &asker || !hint || hint->lost_target_count != lost_target_count) return nullptr;
    trail.push_back(next);
    next = Find(hint->path);
  }
  if (next == nullptr || next->phase == Phase::kQueued) return nullptr;
  for (Work* passed : trail) passed->blocker = {next->path, lost_target_count};
  return next;
}

void Scheduler::Settle(Work& work) {
  if (InputsHaveChanged(work)) {
    ++work.attempt->plan_number;
    return PlanOnceProductsAreIn(work);
  }
  SourceEntry& entry = *project_.registry.FindSource(work.path);
  const RecordLookup lookup = [&](SourceEntry& other) -> SharedRecord {
    const Work* unsettled = Find(*other.path);
    if (unsettled == nullptr || unsettled->phase != Phase::kLinking || !unsettled->attempt->errors.empty())
      return project_.registry.ShareRecord(other);
    return std::make_shared<const IndexedRecord>(SourceRecord{
        .import = unsettled->attempt->record.import, .live = {.assets = unsettled->attempt->assets}});
  };
  Conclusion conclusion = Conclude({project_, services_.store}, entry, work, lookup);
  if (conclusion.sidecar_changed && ++work.restarts <= kMostRestarts) {
    work.phase = Phase::kVerifying;
    Submit(work.priority, [this, path = work.path, attempt = work.attempt] {
      Lock lock(project_.mutex);
      Retry(path, attempt, lock);
    });
    return;
  }
  Commit(project_, entry, work, conclusion);
  if (conclusion.new_id_note) mailbox_.Problem(*conclusion.new_id_note);
  if (!conclusion.record.product_reads.empty()) UpdateEdges(work, entry);

  const Demand demand = DemandOf(work);
  ++entry.unpublished;
  if (outbox_.IsEmpty()) outbox_.changed.notify_all();
  outbox_.items.push_back({std::move(conclusion.event), std::move(work.audience)});
  if (work.priority == Priority::kImmediate) outbox_.Hurry();
  Retire(work);
  AnnounceSubAssets(entry, conclusion.record, demand);
  RecheckFollowers(conclusion.changed_topics, demand);

  // A clash stops being an error when the last reference to its id has gone, which any import may bring
  // about.
  if (!works_.IsEmpty()) return;
  std::vector<Topic> claims;
  for (const SourceEntry* clashing : project_.registry.ClashingSources())
    claims.push_back(ClaimTopic(clashing->claimed));
  std::ranges::sort(claims);
  claims.erase(std::unique(claims.begin(), claims.end()), claims.end());
  RecheckFollowers(claims, demand);
}

void Scheduler::RecheckFollowers(std::span<const Topic> topics, const Demand& demand) {
  std::vector<VirtualPath> followers;
  for (const Topic topic : topics) {
    const std::vector<VirtualPath> more = project_.graph.Followers(topic);
    followers.insert(followers.end(), more.begin(), more.end());
  }
  // One that is stale will see the change when its own turn to link comes.
  std::erase_if(followers, [&](const VirtualPath& path) {
    const SourceEntry* follower = project_.registry.FindSource(path);
    return follower == nullptr || follower->stale;
  });
  if (!followers.empty()) Schedule(Recheck(project_, followers), demand);
}

}  // namespace galley
