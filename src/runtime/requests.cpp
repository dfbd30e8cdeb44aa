#include "runtime/requests.h"

#include <cassert>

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

RequestTable::RequestTable(const RuntimeOptions& options, Graph& graph)
    : graph_(graph),
      requests_(*options.allocator, std::size_t{4} * options.max_assets),
      owners_(*options.allocator, options.max_assets),
      leases_(*options.allocator, options.max_assets) {}

std::optional<ListedAsset> RequestTable::Look(const AssetKey& key) const {
  return key.is_id ? graph_.Mounted().Find(key.id) : graph_.Mounted().Find(key.name);
}

Result<Request*> RequestTable::Open(const AssetKey& key, std::string_view kind, const Demand& demand) {
  graph_.AdoptLayers();
  const std::optional<ListedAsset> listed = Look(key);
  if (!listed) return UnknownAsset(key, graph_.Mounted());
  if (!kind.empty() && listed->asset.kind != kind) return WrongKind(listed->asset, kind);
  AssetEntry* entry = graph_.Obtain(*listed);
  if (entry == nullptr) return TablesFull(listed->asset.name);
  return Open(*entry, {}, demand);
}

Result<Request*> RequestTable::Open(AssetEntry& entry, std::string_view kind, const Demand& demand) {
  if (!kind.empty() && entry.Newest()->listing.asset.kind != kind)
    return WrongKind(entry.Newest()->listing.asset, kind);
  graph_.Touch(entry, demand);
  Request* request = requests_.Add();
  if (request == nullptr) return TablesFull(NameOf(entry, graph_.Mounted()));
  request->entry = &entry;
  request->demand = demand;
  entry.requests.PushBack(*request);
  return request;
}

Request* RequestTable::FindLease(const Owner& owner, const AssetKey& key) const {
  const std::optional<ListedAsset> listed = key.is_id ? std::nullopt : Look(key);
  const AssetId id = listed ? listed->asset.id : key.id;
  return leases_.Find(LeaseHash(owner, id), [&](const Request& request) {
    return request.owner == &owner && request.entry->id == id;
  });
}

Request* RequestTable::FindLeaseToEnd(const Owner& owner, const AssetKey& key) const {
  if (key.is_id || Look(key)) return FindLease(owner, key);
  for (Request& request : owner.leases) {
    const Version* version = request.entry->Newest();
    if (version != nullptr && AssetName::Of(version->listing.asset.name) == key.name) return &request;
  }
  return nullptr;
}

Result<Request*> RequestTable::Lease(Owner& owner, const AssetKey& key, const Demand& demand) {
  graph_.AdoptLayers();
  Request* request = FindLease(owner, key);
  if (request == nullptr) {
    GALLEY_ASSIGN(request, Open(key, {}, demand));
    request->owner = &owner;
    owner.leases.PushBack(*request);
    leases_.Add(LeaseHash(owner, request->entry->id), *request);
  }
  SetDemand(*request, demand);
  ++request->references;
  return request;
}

void RequestTable::SetCallback(Request& request, AssetCallback callback) {
  const AssetCallback before = std::exchange(request.callback, callback);
  if (before.function == callback.function && before.context == callback.context) return;
  graph_.Callbacks().Remove(request);
  if (request.entry->live != nullptr) {
    graph_.Notify(request, AssetEvent::kReady);
  } else if (request.entry->fault) {
    graph_.Notify(request, AssetEvent::kFailed);
  }
}

void RequestTable::SetDemand(Request& request, const Demand& demand) {
  graph_.RetryIfSkipped(*request.entry);
  if (std::exchange(request.demand, demand) != demand) graph_.Touch(*request.entry, demand);
}

void RequestTable::Release(Request& request) {
  assert(request.references > 0);
  if (--request.references == 0) End(request);
}

void RequestTable::End(Request& request) {
  if (request.owner != nullptr) {
    request.owner->leases.Remove(request);
    leases_.Remove(LeaseHash(*request.owner, request.entry->id), request);
  }
  graph_.Callbacks().Remove(request);
  request.entry->requests.Remove(request);
  graph_.Release(*request.entry);
  requests_.Remove(request);
}

void RequestTable::End(Owner& owner) {
  while (!owner.leases.IsEmpty()) End(*owner.leases.First());
  owners_.Remove(owner);
}

}  // namespace galley::runtime
