// How assets come to be wanted, and how they go.
#include <cassert>

#include "runtime/graph.h"
#include "runtime/transfer_plan.h"

namespace galley::runtime {
namespace {

std::uint64_t HashOf(AssetId id) {
  return std::hash<AssetId>()(id);
}

Demand DemandOn(const AssetEntry& entry) {
  Demand demand;
  for (const Request& request : entry.requests) {
    demand.Add(request.demand);
    if (request.waiters > 0) demand.priority = Demand::kUrgent;
  }
  for (const Edge& edge : entry.users) demand.Add(edge.user->entry->demand);
  return demand;
}

}  // namespace

Graph::Graph(const RuntimeOptions& options, Memory& memory, const MountTable& mounts)
    : memory_(memory),
      mounts_(mounts),
      entries_(*options.allocator, options.max_assets),
      versions_(*options.allocator, std::size_t{2} * options.max_assets),
      edges_(*options.allocator, std::size_t{4} * options.max_assets),
      by_id_(*options.allocator, options.max_assets) {
  mounts.Adopt(layers_);
}

AssetEntry* Graph::Find(AssetId id) const {
  return by_id_.Find(HashOf(id), [&](const AssetEntry& entry) { return entry.id == id; });
}

AssetEntry* Graph::Obtain(const ListedAsset& listed) {
  if (AssetEntry* known = Find(listed.asset.id)) {
    known->fault ? Retry(*known) : Compare(*known);
    return known;
  }
  AssetEntry* entry = entries_.Add();
  if (entry == nullptr) return nullptr;
  entry->id = listed.asset.id;
  entry->pool = &memory_.PoolOf(listed.asset.kind);
  entry->checked_epoch = epoch_;
  by_id_.Add(HashOf(entry->id), *entry);
  Begin(*entry, listed);
  return entry;
}

void Graph::Release(AssetEntry& entry) {
  // A handle may come and go between two settlings, and a frame may have used what it gave.
  entry.released_in = memory_.CurrentFrame();
  Touch(entry, {});
}

void Graph::RetryIfSkipped(AssetEntry& entry) {
  if (entry.fault.cause != Fault::Cause::kSkipped) return;
  entry.fault = {};
  Touch(entry);
}

void Graph::Retry(AssetEntry& entry) {
  entry.fault = {};
  entry.checked_epoch = epoch_ - 1;
  Compare(entry);
  Touch(entry);
}

void Graph::RetryOneReload() {
  AssetEntry* entry = blocked_reloads_.PopFront();
  if (entry == nullptr || entry->fault.cause != Fault::Cause::kNoRoomToReload) return;
  const std::optional<ListedAsset> listed = layers_->Find(entry->id);
  if (!listed) return;
  const ByteSize least = entry->demand.is_whole ? listed->asset.size : listed->asset.SizeOfFirst(1);
  entry->pool->usage.used + least <= entry->pool->usage.budget ? Retry(*entry)
                                                               : blocked_reloads_.PushBack(*entry);
}

void Graph::WaiveGrace(AssetEntry& entry) {
  const bool is_idle = entry.in_idle.is_linked;
  IdleListOf(entry).Remove(entry);
  entry.has_no_grace = true;
  if (is_idle) expired_.PushBack(entry);
}

bool Graph::Settle(AssetEntry* touched) {
  if (touched == nullptr) return false;
  AssetEntry& entry = *touched;
  unsettled_.Remove(entry);
  outdated_.Remove(entry);
  const Demand before = std::exchange(entry.demand, DemandOn(entry));
  // What was too big to load whole may well stream.
  if (entry.fault.cause == Fault::Cause::kTooBig && before.is_whole && !entry.demand.is_whole)
    entry.fault = {};
  for (const Version* version : {entry.live, entry.next}) {
    if (version == nullptr || entry.demand == before) continue;
    for (const Edge& edge : version->edges) Touch(*edge.target, entry.demand);
  }

  if (!entry.demand.IsWanted()) {
    if (before.IsWanted()) {
      entry.released_at = Clock::now();
      entry.released_in = memory_.CurrentFrame();
    }
    if (entry.live == nullptr) WaiveGrace(entry);
    IdleListOf(entry).PushBack(entry);
  } else {
    IdleListOf(entry).Remove(entry);
    entry.has_no_grace = false;
    if (!before.IsWanted()) entry.arrival = ++arrivals_;
    if (entry.Newest() == nullptr && !entry.fault) {
      const std::optional<ListedAsset> listed = layers_->Find(entry.id);
      listed ? Begin(entry, *listed) : Fail(entry, {Fault::Cause::kUnlisted, entry.id});
    }
    if (entry.next != nullptr && entry.next->linked < entry.next->listing.asset.LoadedCount())
      linking_.PushBack(entry);
  }
  Requeue(entry);
  return true;
}

bool Graph::LinkOne() {
  if (linking_.IsEmpty()) return false;
  AssetEntry& entry = *linking_.First();
  Compare(entry);
  Version* version = entry.next;
  if (version == nullptr || !entry.demand.IsWanted() ||
      version->linked == version->listing.asset.LoadedCount()) {
    linking_.Remove(entry);
    NoteIfComplete(entry);
    return true;
  }

  const AssetId id = version->listing.asset.dependencies[version->linked];
  const std::optional<ListedAsset> listed = layers_->Find(id);
  AssetEntry* target = listed && edges_.Spare() > 0 ? Obtain(*listed) : nullptr;
  if (target == nullptr) {
    Fail(entry, {listed ? Fault::Cause::kTablesFull : Fault::Cause::kUnlisted, id});
    return true;
  }
  Touch(*target, entry.demand);
  if (target->live == nullptr && target->fault) Fail(entry, target->fault);
  // No cook makes a cycle, but one mount over another can. Its assets would wait for each other for ever.
  ++visit_;
  if (entry.next == version && entry.live == nullptr && Awaits(*target, entry))
    Fail(entry, {Fault::Cause::kCycle, id});
  if (entry.next != version) return true;

  Edge& edge = *edges_.Add();
  edge.user = version;
  edge.target = target;
  version->edges.PushBack(edge);
  target->users.PushBack(edge);
  ++version->linked;
  if (target->live == nullptr) ++version->awaited;
  return true;
}

bool Graph::Awaits(AssetEntry& user, const AssetEntry& entry) {
  if (&user == &entry) return true;
  if (user.live != nullptr || user.next == nullptr || user.checked_epoch != epoch_ ||
      std::exchange(user.visit, visit_) == visit_)
    return false;
  for (const Edge& edge : user.next->edges) {
    if (Awaits(*edge.target, entry)) return true;
  }
  return false;
}

void Graph::Requeue(AssetEntry& entry) {
  const std::optional<TransferPlan> plan = PlanTransfer(entry);
  plan ? entry.pool->waiting.Put(entry, plan->rank) : entry.pool->waiting.Remove(entry);
  const std::optional<Rank> as_victim = RankAsVictim(entry);
  as_victim ? entry.pool->victims.Put(entry, *as_victim) : entry.pool->victims.Remove(entry);
}

bool Graph::CollectOne(Clock::time_point released_before) {
  if (!IsSettled()) return false;
  AssetEntry* entry = expired_.First();
  for (auto pool = memory_.Pools().begin(); entry == nullptr && pool != memory_.Pools().end(); ++pool) {
    if (!pool->idle.IsEmpty() && pool->idle.First()->released_at <= released_before)
      entry = pool->idle.First();
  }
  if (entry != nullptr) Evict(*entry);
  return entry != nullptr;
}

void Graph::Evict(AssetEntry& entry) {
  assert(IsSettled());
  DropWithUsers(entry, {Fault::Cause::kSkipped, entry.id});
  if (!entry.demand.IsWanted()) Remove(entry);
}

void Graph::EvictAll() {
  for (std::uint32_t index = 0; index < entries_.Reach(); ++index) {
    if (AssetEntry* entry = entries_.At(index)) DropWithUsers(*entry, {Fault::Cause::kSkipped, entry->id});
  }
}

void Graph::DropWithUsers(AssetEntry& entry, const Fault& fault) {
  for (const Version* version : {entry.live, entry.next}) {
    if (version == nullptr || !entry.has_no_grace) continue;
    for (const Edge& edge : version->edges) WaiveGrace(*edge.target);
  }
  // Its own edges go first, so that this ends even if reloads have made a cycle for a moment.
  Drop(entry.next);
  Drop(entry.live);
  while (!entry.users.IsEmpty()) DropWithUsers(*entry.users.First()->user->entry, fault);
  entry.fault = entry.demand.IsWanted() ? fault : Fault();
  ++entry.revision;
  Notify(entry, AssetEvent::kSkipped);
  if (!entry.demand.IsWanted()) WaiveGrace(entry);
  Requeue(entry);
}

void Graph::Remove(AssetEntry& entry) {
  assert(entry.requests.IsEmpty() && entry.users.IsEmpty());
  assert(entry.Newest() == nullptr && entry.transfer == nullptr);
  unsettled_.Remove(entry);
  outdated_.Remove(entry);
  linking_.Remove(entry);
  blocked_reloads_.Remove(entry);
  IdleListOf(entry).Remove(entry);
  by_id_.Remove(HashOf(entry.id), entry);
  entries_.Remove(entry);
}

bool Graph::HasWork() const {
  return !unsettled_.IsEmpty() || !outdated_.IsEmpty() || !linking_.IsEmpty() || !complete_.IsEmpty() ||
         !expired_.IsEmpty() || uncompared_ > 0;
}

bool Graph::IsCrowded() const {
  return entries_.Spare() < entries_.Capacity() / 8 || edges_.Spare() < edges_.Capacity() / 8 ||
         memory_.IsCrowded();
}

}  // namespace galley::runtime
