// How assets come to be wanted, and how they go.
#include "runtime/graph.h"
#include "runtime/step_plan.h"

namespace galley::runtime {
namespace {

std::uint64_t HashOf(AssetId id) {
  return std::hash<AssetId>()(id);
}

Demand DemandOn(const Slot& slot) {
  Demand demand;
  for (const Ticket& ticket : slot.tickets) {
    demand.Add(ticket.demand);
    if (ticket.waiters > 0) demand.priority = Demand::kUrgent;
  }
  for (const Edge& edge : slot.users) demand.Add(edge.user->slot->demand);
  return demand;
}

}  // namespace

Graph::Graph(const RuntimeOptions& options, Memory& memory, const Library& library)
    : memory_(memory),
      library_(library),
      slots_(*options.allocator, options.max_assets),
      versions_(*options.allocator, std::size_t{2} * options.max_assets),
      edges_(*options.allocator, std::size_t{4} * options.max_assets),
      by_id_(*options.allocator, options.max_assets) {
  library.Adopt(layers_);
}

Slot* Graph::Find(AssetId id) const {
  return by_id_.Find(HashOf(id), [&](const Slot& slot) { return slot.id == id; });
}

Slot* Graph::Obtain(const ListedAsset& listed) {
  if (Slot* known = Find(listed.asset.id)) {
    known->fault ? Retry(*known) : Compare(*known);
    return known;
  }
  Slot* slot = slots_.Add();
  if (slot == nullptr) return nullptr;
  slot->id = listed.asset.id;
  slot->pool = &memory_.PoolOf(listed.asset.kind);
  slot->checked_epoch = epoch_;
  by_id_.Add(HashOf(slot->id), *slot);
  Begin(*slot, listed);
  return slot;
}

void Graph::Release(Slot& slot) {
  // A handle may come and go between two settlings, and a frame may have used what it gave.
  slot.released_in = memory_.CurrentFrame();
  Touch(slot, {});
}

void Graph::RetryIfSkipped(Slot& slot) {
  if (slot.fault.cause != Fault::Cause::kSkipped) return;
  slot.fault = {};
  Touch(slot);
}

void Graph::Retry(Slot& slot) {
  slot.fault = {};
  slot.checked_epoch = epoch_ - 1;
  Compare(slot);
  Touch(slot);
}

void Graph::RetryOneReload() {
  Slot* slot = cramped_.PopFront();
  if (slot == nullptr || slot->fault.cause != Fault::Cause::kNoRoomToReload) return;
  const std::optional<ListedAsset> listed = layers_->Find(slot->id);
  if (!listed) return;
  const ByteSize least = slot->demand.is_whole ? listed->asset.size : listed->asset.SizeOfFirst(1);
  slot->pool->usage.used + least <= slot->pool->usage.budget ? Retry(*slot) : cramped_.PushBack(*slot);
}

void Graph::WaiveGrace(Slot& slot) {
  const bool is_idle = slot.in_idle.is_linked;
  IdleListOf(slot).Remove(slot);
  slot.has_no_grace = true;
  if (is_idle) expired_.PushBack(slot);
}

bool Graph::Settle(Slot* touched) {
  if (touched == nullptr) return false;
  Slot& slot = *touched;
  unsettled_.Remove(slot);
  outdated_.Remove(slot);
  const Demand before = std::exchange(slot.demand, DemandOn(slot));
  // What was too big to load whole may well stream.
  if (slot.fault.cause == Fault::Cause::kTooBig && before.is_whole && !slot.demand.is_whole) slot.fault = {};
  for (const Version* version : {slot.live, slot.next}) {
    if (version == nullptr || slot.demand == before) continue;
    for (const Edge& edge : version->edges) Touch(*edge.target, slot.demand);
  }

  if (!slot.demand.IsWanted()) {
    if (before.IsWanted()) {
      slot.released_at = Clock::now();
      slot.released_in = memory_.CurrentFrame();
    }
    if (slot.live == nullptr) WaiveGrace(slot);
    IdleListOf(slot).PushBack(slot);
  } else {
    IdleListOf(slot).Remove(slot);
    slot.has_no_grace = false;
    if (!before.IsWanted()) slot.arrival = ++arrivals_;
    if (slot.Newest() == nullptr && !slot.fault) {
      const std::optional<ListedAsset> listed = layers_->Find(slot.id);
      listed ? Begin(slot, *listed) : Fail(slot, {Fault::Cause::kUnlisted, slot.id});
    }
    if (slot.next != nullptr && slot.next->linked < slot.next->listing.asset.LoadedCount())
      linking_.PushBack(slot);
  }
  Requeue(slot);
  return true;
}

bool Graph::LinkOne() {
  if (linking_.IsEmpty()) return false;
  Slot& slot = *linking_.First();
  Compare(slot);
  Version* version = slot.next;
  if (version == nullptr || !slot.demand.IsWanted() ||
      version->linked == version->listing.asset.LoadedCount()) {
    linking_.Remove(slot);
    NoteIfComplete(slot);
    return true;
  }

  const AssetId id = version->listing.asset.dependencies[version->linked];
  const std::optional<ListedAsset> listed = layers_->Find(id);
  Slot* target = listed && edges_.Spare() > 0 ? Obtain(*listed) : nullptr;
  if (target == nullptr) {
    Fail(slot, {listed ? Fault::Cause::kTablesFull : Fault::Cause::kUnlisted, id});
    return true;
  }
  Touch(*target, slot.demand);
  if (target->live == nullptr && target->fault) Fail(slot, target->fault);
  // No cook makes a cycle, but one mount over another can. Its assets would wait for each other for ever.
  ++visit_;
  if (slot.next == version && slot.live == nullptr && Awaits(*target, slot))
    Fail(slot, {Fault::Cause::kCycle, id});
  if (slot.next != version) return true;

  Edge& edge = *edges_.Add();
  edge.user = version;
  edge.target = target;
  version->edges.PushBack(edge);
  target->users.PushBack(edge);
  ++version->linked;
  if (target->live == nullptr) ++version->awaited;
  return true;
}

bool Graph::Awaits(Slot& user, const Slot& slot) {
  if (&user == &slot) return true;
  if (user.live != nullptr || user.next == nullptr || user.checked_epoch != epoch_ ||
      std::exchange(user.visit, visit_) == visit_)
    return false;
  for (const Edge& edge : user.next->edges) {
    if (Awaits(*edge.target, slot)) return true;
  }
  return false;
}

void Graph::Requeue(Slot& slot) {
  const std::optional<StepPlan> plan = PlanStep(slot);
  plan ? slot.pool->waiting.Put(slot, plan->rank) : slot.pool->waiting.Remove(slot);
  const std::optional<Rank> as_victim = RankAsVictim(slot);
  as_victim ? slot.pool->victims.Put(slot, *as_victim) : slot.pool->victims.Remove(slot);
}

bool Graph::CollectOne(Clock::time_point released_before) {
  if (!IsSettled()) return false;
  Slot* slot = expired_.First();
  for (auto pool = memory_.Pools().begin(); slot == nullptr && pool != memory_.Pools().end(); ++pool) {
    if (!pool->idle.IsEmpty() && pool->idle.First()->released_at <= released_before)
      slot = pool->idle.First();
  }
  if (slot != nullptr) Evict(*slot);
  return slot != nullptr;
}

void Graph::Evict(Slot& slot) {
  DropWithUsers(slot, {Fault::Cause::kSkipped, slot.id});
  if (!slot.demand.IsWanted()) Remove(slot);
}

void Graph::EvictAll() {
  for (std::uint32_t index = 0; index < slots_.Reach(); ++index) {
    if (Slot* slot = slots_.At(index)) DropWithUsers(*slot, {Fault::Cause::kSkipped, slot->id});
  }
}

void Graph::DropWithUsers(Slot& slot, const Fault& fault) {
  for (const Version* version : {slot.live, slot.next}) {
    if (version == nullptr || !slot.has_no_grace) continue;
    for (const Edge& edge : version->edges) WaiveGrace(*edge.target);
  }
  // Its own edges go first, so that this ends even if reloads have made a cycle for a moment.
  Drop(slot.next);
  Drop(slot.live);
  while (!slot.users.IsEmpty()) DropWithUsers(*slot.users.First()->user->slot, fault);
  slot.fault = slot.demand.IsWanted() ? fault : Fault();
  ++slot.revision;
  Notify(slot, AssetEvent::kSkipped);
  if (!slot.demand.IsWanted()) WaiveGrace(slot);
  Requeue(slot);
}

void Graph::Remove(Slot& slot) {
  unsettled_.Remove(slot);
  outdated_.Remove(slot);
  linking_.Remove(slot);
  cramped_.Remove(slot);
  IdleListOf(slot).Remove(slot);
  by_id_.Remove(HashOf(slot.id), slot);
  slots_.Remove(slot);
}

bool Graph::HasWork() const {
  return !unsettled_.IsEmpty() || !outdated_.IsEmpty() || !linking_.IsEmpty() || !complete_.IsEmpty() ||
         !expired_.IsEmpty() || uncompared_ > 0;
}

bool Graph::IsCrowded() const {
  return slots_.Spare() < slots_.Capacity() / 8 || edges_.Spare() < edges_.Capacity() / 8 ||
         memory_.IsCrowded();
}

}  // namespace galley::runtime
