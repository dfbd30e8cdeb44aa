#include "runtime/requests.h"

#include "runtime/reports.h"

namespace galley::runtime {
namespace {

std::uint64_t LeaseHash(const Owner& owner, AssetId id) {
  return std::hash<AssetId>()(id) + reinterpret_cast<std::uintptr_t>(&owner);
}

}  // namespace

float WeightOf(StreamPriority priority) {
  constexpr float kLeast = 1e-12F;
  constexpr float kMost = 1e12F;
  return priority.weight > kLeast ? std::min(priority.weight, kMost) : kLeast;
}

Demand DemandOf(const StreamOptions& options) {
  return {WeightOf(options.priority), options.finest.index, options.need == Need::kRequired};
}

Requests::Requests(const RuntimeOptions& options, Graph& graph)
    : graph_(graph),
      tickets_(*options.allocator, std::size_t{4} * options.max_assets),
      owners_(*options.allocator, options.max_assets),
      leases_(*options.allocator, options.max_assets) {}

std::optional<ListedAsset> Requests::Look(const AssetKey& key) const {
  return key.is_id ? graph_.Mounted().Find(key.id) : graph_.Mounted().Find(key.name);
}

Result<Ticket*> Requests::Open(const AssetKey& key, std::string_view kind, const Demand& demand) {
  graph_.AdoptLayers();
  const std::optional<ListedAsset> listed = Look(key);
  if (!listed) return UnknownAsset(key, graph_.Mounted());
  if (!kind.empty() && listed->asset.kind != kind) return WrongKind(listed->asset, kind);
  Slot* slot = graph_.Obtain(*listed);
  if (slot == nullptr) return TablesFull(listed->asset.name);
  return Open(*slot, {}, demand);
}

Result<Ticket*> Requests::Open(Slot& slot, std::string_view kind, const Demand& demand) {
  if (!kind.empty() && slot.Newest()->listing.asset.kind != kind)
    return WrongKind(slot.Newest()->listing.asset, kind);
  graph_.Touch(slot, demand);
  Ticket* ticket = tickets_.Add();
  if (ticket == nullptr) return TablesFull(NameOf(slot, graph_.Mounted()));
  ticket->slot = &slot;
  ticket->demand = demand;
  slot.tickets.PushBack(*ticket);
  return ticket;
}

Ticket* Requests::FindLease(const Owner& owner, const AssetKey& key) const {
  const std::optional<ListedAsset> listed = key.is_id ? std::nullopt : Look(key);
  const AssetId id = listed ? listed->asset.id : key.id;
  return leases_.Find(LeaseHash(owner, id),
                      [&](const Ticket& ticket) { return ticket.owner == &owner && ticket.slot->id == id; });
}

Ticket* Requests::FindLeaseToEnd(const Owner& owner, const AssetKey& key) const {
  if (key.is_id || Look(key)) return FindLease(owner, key);
  for (Ticket& ticket : owner.leases) {
    const Version* version = ticket.slot->Newest();
    if (version != nullptr && AssetName::Of(version->listing.asset.name) == key.name) return &ticket;
  }
  return nullptr;
}

Result<Ticket*> Requests::Lease(Owner& owner, const AssetKey& key, const Demand& demand) {
  graph_.AdoptLayers();
  Ticket* ticket = FindLease(owner, key);
  if (ticket == nullptr) {
    GALLEY_ASSIGN(ticket, Open(key, {}, demand));
    ticket->owner = &owner;
    owner.leases.PushBack(*ticket);
    leases_.Add(LeaseHash(owner, ticket->slot->id), *ticket);
  }
  SetDemand(*ticket, demand);
  ++ticket->references;
  return ticket;
}

void Requests::SetCallback(Ticket& ticket, AssetCallback callback) {
  const AssetCallback before = std::exchange(ticket.callback, callback);
  if (before.function == callback.function && before.context == callback.context) return;
  graph_.Callbacks().Remove(ticket);
  if (ticket.slot->live != nullptr) {
    graph_.Notify(ticket, AssetEvent::kReady);
  } else if (ticket.slot->fault) {
    graph_.Notify(ticket, AssetEvent::kFailed);
  }
}

void Requests::SetDemand(Ticket& ticket, const Demand& demand) {
  graph_.RetryIfSkipped(*ticket.slot);
  if (std::exchange(ticket.demand, demand) != demand) graph_.Touch(*ticket.slot, demand);
}

void Requests::Release(Ticket& ticket) {
  if (--ticket.references == 0) End(ticket);
}

void Requests::End(Ticket& ticket) {
  if (ticket.owner != nullptr) {
    ticket.owner->leases.Remove(ticket);
    leases_.Remove(LeaseHash(*ticket.owner, ticket.slot->id), ticket);
  }
  graph_.Callbacks().Remove(ticket);
  ticket.slot->tickets.Remove(ticket);
  graph_.Release(*ticket.slot);
  tickets_.Remove(ticket);
}

void Requests::End(Owner& owner) {
  while (!owner.leases.IsEmpty()) End(*owner.leases.First());
  owners_.Remove(owner);
}

}  // namespace galley::runtime
