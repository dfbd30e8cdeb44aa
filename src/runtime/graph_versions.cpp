// How a version of an asset begins, goes live, is replaced or fails.
#include "base/byte_io.h"
#include "runtime/graph.h"

namespace galley::runtime {
namespace {

bool IsSameToAGame(const ManifestAsset& a, const ManifestAsset& b) {
  return a.output == b.output && a.kind == b.kind && std::ranges::equal(a.dependencies, b.dependencies) &&
         a.on_demand_count == b.on_demand_count && std::ranges::equal(BytesOf(a.slices), BytesOf(b.slices));
}

}  // namespace

void Graph::Begin(Slot& slot, const ListedAsset& listed) {
  // There is room for two versions of every slot.
  slot.next = versions_.Add();
  slot.next->slot = &slot;
  slot.next->listing = {listed, layers_};
  Touch(slot);
}

void Graph::Drop(Version*& version) {
  if (version == nullptr) return;
  Slot& slot = *version->slot;
  while (Edge* edge = version->edges.PopFront()) {
    edge->target->users.Remove(*edge);
    Touch(*edge->target, {});
    edges_.Remove(*edge);
  }
  if (version == slot.next) (slot.live != nullptr ? swaps_ : complete_).Remove(slot);
  if (Step* step = slot.step; step != nullptr && step->version == version) {
    step->version = nullptr;
    step->is_abandoned = true;
    step->inherited = version->data;
    memory_.Condemn(step->inherited, 0);
    memory_.Condemn(step->target, step->kept);
    slot.step = nullptr;
  } else {
    const Frame last_use = slot.demand.IsWanted() ? memory_.CurrentFrame() : slot.released_in;
    memory_.Retire(version->data, 0, version == slot.live ? std::optional(last_use) : std::nullopt);
  }
  versions_.Remove(*std::exchange(version, nullptr));
}

void Graph::Fail(Slot& slot, const Fault& fault) {
  slot.fault = fault;
  Drop(slot.next);
  if (fault.cause == Fault::Cause::kNoRoomToReload) cramped_.PushBack(slot);
  const bool is_skipped = fault.cause == Fault::Cause::kSkipped;
  Notify(slot, slot.live != nullptr ? AssetEvent::kUpdateFailed
               : is_skipped         ? AssetEvent::kSkipped
                                    : AssetEvent::kFailed);
  Requeue(slot);
  while (slot.live == nullptr && !slot.users.IsEmpty()) Fail(*slot.users.First()->user->slot, slot.fault);
}

void Graph::TakeData(Version& version) {
  Slot& slot = *version.slot;
  if (&version == slot.live) {
    ++slot.revision;
    Notify(slot, AssetEvent::kDetailChanged);
  }
  NoteIfComplete(slot);
  Requeue(slot);
}

void Graph::NoteIfComplete(Slot& slot) {
  const Version* next = slot.next;
  if (next != nullptr && next->data.count > 0 && next->awaited == 0 &&
      next->linked == next->listing.asset.LoadedCount())
    (slot.live != nullptr ? swaps_ : complete_).PushBack(slot);
}

bool Graph::Commit(Slot* slot) {
  if (slot == nullptr) return false;
  const bool is_reload = slot->live != nullptr;
  Drop(slot->live);
  slot->live = std::exchange(slot->next, nullptr);
  ++slot->revision;
  Notify(*slot, is_reload ? AssetEvent::kReloaded : AssetEvent::kReady);
  if (is_reload) {
    slot->visit = ++visit_;
    TellUsers(*slot);
  } else {
    for (const Edge& edge : slot->users) {
      --edge.user->awaited;
      NoteIfComplete(*edge.user->slot);
    }
  }
  Requeue(*slot);
  return true;
}

bool Graph::SwapOneAwaited() {
  for (Slot& slot : swaps_) {
    if (!slot.demand.is_whole || slot.demand.priority != Demand::kUrgent) continue;
    swaps_.Remove(slot);
    return Commit(&slot);
  }
  return false;
}

void Graph::TellUsers(Slot& slot) {
  for (const Edge& edge : slot.users) {
    Slot& user = *edge.user->slot;
    if (edge.user != user.live || std::exchange(user.visit, visit_) == visit_) continue;
    ++user.revision;
    Notify(user, AssetEvent::kDependencyReloaded);
    TellUsers(user);
  }
}

void Graph::AdoptLayers() {
  if (!library_.Adopt(layers_)) return;
  ++epoch_;
  uncompared_ = slots_.Reach();
}

bool Graph::CompareOne() {
  if (uncompared_ == 0) return false;
  if (Slot* slot = slots_.At(--uncompared_)) Compare(*slot);
  return true;
}

void Graph::Compare(Slot& slot) {
  if (std::exchange(slot.checked_epoch, epoch_) == epoch_) return;
  // An asset that is no longer listed stays as it is, for those who hold it.
  const std::optional<ListedAsset> listed = layers_->Find(slot.id);
  if (!listed) return;
  if (slot.fault && slot.fault.cause != Fault::Cause::kSkipped) {
    slot.fault = {};
    Touch(slot);
  }
  const bool was_loading = slot.Newest() != nullptr;
  if (slot.next != nullptr && !IsSameToAGame(slot.next->listing.asset, listed->asset)) Drop(slot.next);
  if (Version* newest = slot.Newest();
      newest != nullptr && IsSameToAGame(newest->listing.asset, listed->asset)) {
    newest->listing = {*listed, layers_};
  } else if (was_loading) {
    Begin(slot, *listed);
    if (!slot.demand.IsWanted()) WaiveGrace(slot);
  }
  Requeue(slot);
}

Slot* Graph::FindIncomplete(Slot& slot, Reloads reloads) {
  ++visit_;
  return FindIncompleteFrom(slot, reloads);
}

Slot* Graph::FindIncompleteFrom(Slot& slot, Reloads reloads) {
  if (std::exchange(slot.visit, visit_) == visit_) return nullptr;
  if (reloads == Reloads::kAwaited && slot.next != nullptr) return &slot;
  const bool is_shedding = slot.step != nullptr && slot.step->version == slot.live;
  if (slot.live->data.count < slot.live->listing.asset.SliceCount() || is_shedding) return &slot;
  for (const Edge& edge : slot.live->edges) {
    if (Slot* incomplete = FindIncompleteFrom(*edge.target, reloads)) return incomplete;
  }
  return nullptr;
}

void Graph::Notify(Slot& slot, AssetEvent event) {
  for (Ticket& ticket : slot.tickets) Notify(ticket, event);
}

void Graph::Notify(Ticket& ticket, AssetEvent event) {
  if (ticket.callback.function == nullptr) return;

  // A callback hears only of the latest state, and of what has happened in it.
  if (event == AssetEvent::kReady || event == AssetEvent::kFailed || event == AssetEvent::kSkipped)
    ticket.events = 0;
  ticket.events |= 1U << static_cast<unsigned>(event);
  callbacks_.PushBack(ticket);
}

std::size_t Graph::CountCallbacks() const {
  std::size_t count = 0;
  for (const Ticket& ticket : callbacks_) count += static_cast<std::size_t>(std::popcount(ticket.events));
  return count;
}

}  // namespace galley::runtime
