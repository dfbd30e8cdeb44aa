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
  return std::any_of(import.assets.begin(), import.assets.end(), [&](const AssetDraft& draft) {
    return std::any_of(draft.references.begin(), draft.references.end(),
                       [&](const Reference& each) { return !IsWithinSource(import, each); });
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
                             entry.sidecar_stamp == Stamp::kNone && !entry.follows_stray_sidecar &&
                             !RefersToOthers(attempt->record.import);
  const bool product_lost = attempt->product_lost;
  const bool tool_holds = !entry.importer->is_command || attempt->recipe == RecipeDigest(project_, entry);
  std::vector<VirtualPath> sought = work.sought;

  lock.unlock();
  const bool inputs_hold = tool_holds &&
                           InputsHold(project_.files, path, attempt->record.content, attempt->record.reads) &&
                           !NamesUnseenFile(project_, path, attempt->record, sought);
  const Result<Stamp> sidecar =
      inputs_hold && makes_sidecar ? CreateSidecar(project_, path, attempt->id) : Stamp::kNone;
  lock.lock();

  Work* current = Current(path, attempt);
  SourceEntry* now = project_.registry.FindSource(path);
  if (sidecar && *sidecar != Stamp::kNone && now != nullptr && now->id == attempt->id)
    NoteCreatedSidecar(project_, *now, *sidecar);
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
  SettleWaiting({path});
}

void Scheduler::Retry(const VirtualPath& path, const AttemptPtr& attempt, Lock& lock) {
  // Files may have come or gone, and only a scan can take that in.
  std::vector<VirtualPath> roots = FilesNamedBy(project_.files, path, attempt->record);
  roots.push_back(path);
  for (std::size_t i = 0, count = roots.size(); i < count; ++i) {
    roots.push_back(project_.files.SidecarOnDisk(roots[i]));
    roots[i] = project_.files.OnDisk(roots[i]);
  }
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
  for (const VirtualPath& target : project_.graph.Targets(work.path)) {
    SourceEntry* entry = project_.registry.FindSource(target);
    if (entry == nullptr || target == work.path) continue;
    // Two new sources that refer to each other can only come right together.
    const bool may_need_this = entry->failed && entry->live_count == 0 && entry->has_edges &&
                               project_.registry.GetRecord(*entry).links;
    if (entry->stale || may_need_this) PullIn(*entry, work);
  }
}

Work* Scheduler::PullIn(SourceEntry& target, const Work& needer) {
  Schedule(target, DemandOf(needer));
  Work* pulled = Find(*target.path);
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
    const Work* work;
    std::vector<VirtualPath> targets;
  };
  const auto frame_of = [&](const Work& each) {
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
    if (target->phase != Phase::kLinking) {
      // It may be waiting for this one, not knowing that the two form a cycle.
      if (target->phase == Phase::kAwaitingProducts) PlanOnceProductsAreIn(*target);
      Raise(*target, work.priority);
      target->waiters.push_back(work.path);
      return {};
    }
    stack.push_back(frame_of(*target));
  }
  return group;
}

void Scheduler::Settle(Work& work) {
  if (InputsHaveChanged(work)) {
    ++work.attempt->plan_number;
    return PlanOnceProductsAreIn(work);
  }
  SourceEntry& entry = *project_.registry.FindSource(work.path);
  const RecordLookup lookup = [&](SourceEntry& other) {
    const Work* unsettled = Find(*other.path);
    if (unsettled == nullptr || unsettled->phase != Phase::kLinking || !unsettled->attempt->errors.empty())
      return project_.registry.GetRecord(other);
    return SourceRecord{.import = unsettled->attempt->record.import,
                        .live = {.assets = unsettled->attempt->assets}};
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
  if (!conclusion.record.product_reads.empty()) UpdateEdges(work, entry);

  const Demand demand = DemandOf(work);
  ++entry.unpublished;
  if (outbox_.IsEmpty()) outbox_.changed.notify_all();
  outbox_.items.push_back({std::move(conclusion.event), std::move(work.audience)});
  if (work.priority == Priority::kImmediate) outbox_.Hurry();
  Retire(work);
  AnnounceSubAssets(entry, conclusion.record, demand);

  std::vector<VirtualPath> followers;
  for (const Topic topic : conclusion.changed_topics) {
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
