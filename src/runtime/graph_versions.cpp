// How a version of an asset begins, goes live, is replaced or fails.
#include <cassert>

#include "base/byte_io.h"
#include "runtime/graph.h"

namespace galley::runtime {
namespace {

bool IsSameToAGame(const ManifestAsset& a, const ManifestAsset& b) {
  return a.output == b.output && a.kind == b.kind && std::ranges::equal(a.dependencies, b.dependencies) &&
         a.on_demand_count == b.on_demand_count && std::ranges::equal(BytesOf(a.slices), BytesOf(b.slices));
}

}  // namespace

void Graph::Begin(AssetEntry& entry, const ListedAsset& listed) {
  assert(entry.next == nullptr);
  // There is room for two versions of every entry.
  assert(versions_.Spare() > 0);
  entry.next = versions_.Add();
  entry.next->entry = &entry;
  entry.next->listing = {listed, layers_};
  Touch(entry);
}

void Graph::Drop(Version*& version) {
  if (version == nullptr) return;
  AssetEntry& entry = *version->entry;
  while (Edge* edge = version->edges.PopFront()) {
    edge->target->users.Remove(*edge);
    Touch(*edge->target, {});
    edges_.Remove(*edge);
  }
  if (version == entry.next) (entry.live != nullptr ? swaps_ : complete_).Remove(entry);
  if (Transfer* transfer = entry.transfer; transfer != nullptr && transfer->version == version) {
    transfer->version = nullptr;
    transfer->is_abandoned = true;
    transfer->inherited = version->data;
    memory_.MarkLeaving(transfer->inherited, 0);
    memory_.MarkLeaving(transfer->target, transfer->kept);
    entry.transfer = nullptr;
  } else {
    const Frame last_use = entry.demand.IsWanted() ? memory_.CurrentFrame() : entry.released_in;
    memory_.Retire(version->data, 0, version == entry.live ? std::optional(last_use) : std::nullopt);
  }
  versions_.Remove(*std::exchange(version, nullptr));
}

void Graph::Fail(AssetEntry& entry, const Fault& fault) {
  entry.fault = fault;
  Drop(entry.next);
  if (fault.cause == Fault::Cause::kNoRoomToReload) blocked_reloads_.PushBack(entry);
  const bool is_skipped = fault.cause == Fault::Cause::kSkipped;
  Notify(entry, entry.live != nullptr ? AssetEvent::kUpdateFailed
                : is_skipped          ? AssetEvent::kSkipped
                                      : AssetEvent::kFailed);
  Requeue(entry);
  while (entry.live == nullptr && !entry.users.IsEmpty())
    Fail(*entry.users.First()->user->entry, entry.fault);
}

void Graph::TakeData(Version& version) {
  AssetEntry& entry = *version.entry;
  if (&version == entry.live) {
    ++entry.revision;
    Notify(entry, AssetEvent::kDetailChanged);
  }
  NoteIfComplete(entry);
  Requeue(entry);
}

void Graph::NoteIfComplete(AssetEntry& entry) {
  const Version* next = entry.next;
  if (next != nullptr && next->data.count > 0 && next->awaited == 0 &&
      next->linked == next->listing.asset.LoadedCount())
    (entry.live != nullptr ? swaps_ : complete_).PushBack(entry);
}

bool Graph::Commit(AssetEntry* entry) {
  if (entry == nullptr) return false;
  assert(entry->next != nullptr && entry->next->data.count > 0 && entry->next->awaited == 0);
  const bool is_reload = entry->live != nullptr;
  Drop(entry->live);
  entry->live = std::exchange(entry->next, nullptr);
  ++entry->revision;
  Notify(*entry, is_reload ? AssetEvent::kReloaded : AssetEvent::kReady);
  if (is_reload) {
    entry->visit = ++visit_;
    TellUsers(*entry);
  } else {
    for (const Edge& edge : entry->users) {
      assert(edge.user->awaited > 0);
      --edge.user->awaited;
      NoteIfComplete(*edge.user->entry);
    }
  }
  Requeue(*entry);
  return true;
}

bool Graph::SwapOneAwaited() {
  for (AssetEntry& entry : swaps_) {
    if (!entry.demand.is_whole || entry.demand.priority != Demand::kUrgent) continue;
    swaps_.Remove(entry);
    return Commit(&entry);
  }
  return false;
}

void Graph::TellUsers(AssetEntry& entry) {
  for (const Edge& edge : entry.users) {
    AssetEntry& user = *edge.user->entry;
    if (edge.user != user.live || std::exchange(user.visit, visit_) == visit_) continue;
    ++user.revision;
    Notify(user, AssetEvent::kDependencyReloaded);
    TellUsers(user);
  }
}

void Graph::AdoptLayers() {
  if (!mounts_.Adopt(layers_)) return;
  ++epoch_;
  uncompared_ = entries_.Reach();
}

bool Graph::CompareOne() {
  if (uncompared_ == 0) return false;
  if (AssetEntry* entry = entries_.At(--uncompared_)) Compare(*entry);
  return true;
}

void Graph::Compare(AssetEntry& entry) {
  if (std::exchange(entry.checked_epoch, epoch_) == epoch_) return;
  // An asset that is no longer listed stays as it is, for those who hold it.
  const std::optional<ListedAsset> listed = layers_->Find(entry.id);
  if (!listed) return;
  if (entry.fault && entry.fault.cause != Fault::Cause::kSkipped) {
    entry.fault = {};
    Touch(entry);
  }
  const bool was_loading = entry.Newest() != nullptr;
  if (entry.next != nullptr && !IsSameToAGame(entry.next->listing.asset, listed->asset)) Drop(entry.next);
  if (Version* newest = entry.Newest();
      newest != nullptr && IsSameToAGame(newest->listing.asset, listed->asset)) {
    newest->listing = {*listed, layers_};
  } else if (was_loading) {
    Begin(entry, *listed);
    if (!entry.demand.IsWanted()) WaiveGrace(entry);
  }
  Requeue(entry);
}

AssetEntry* Graph::FindIncomplete(AssetEntry& entry, Reloads reloads) {
  ++visit_;
  return FindIncompleteFrom(entry, reloads);
}

AssetEntry* Graph::FindIncompleteFrom(AssetEntry& entry, Reloads reloads) {
  assert(entry.live != nullptr);
  if (std::exchange(entry.visit, visit_) == visit_) return nullptr;
  if (reloads == Reloads::kAwaited && entry.next != nullptr) return &entry;
  const bool is_shedding = entry.transfer != nullptr && entry.transfer->version == entry.live;
  if (entry.live->data.count < entry.live->listing.asset.SliceCount() || is_shedding) return &entry;
  for (const Edge& edge : entry.live->edges) {
    if (AssetEntry* incomplete = FindIncompleteFrom(*edge.target, reloads)) return incomplete;
  }
  return nullptr;
}

void Graph::Notify(AssetEntry& entry, AssetEvent event) {
  for (Request& request : entry.requests) Notify(request, event);
}

void Graph::Notify(Request& request, AssetEvent event) {
  if (request.callback.function == nullptr) return;

  // A callback hears only of the latest state, and of what has happened in it.
  if (event == AssetEvent::kReady || event == AssetEvent::kFailed || event == AssetEvent::kSkipped)
    request.events = 0;
  request.events |= 1U << static_cast<unsigned>(event);
  callbacks_.PushBack(request);
}

std::size_t Graph::CountCallbacks() const {
  std::size_t count = 0;
  for (const Request& request : callbacks_) count += static_cast<std::size_t>(std::popcount(request.events));
  return count;
}

}  // namespace galley::runtime
