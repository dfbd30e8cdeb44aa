#include "galley/asset_handle.h"

#include "runtime/core.h"
#include "runtime/reports.h"

namespace galley {

using runtime::Engine;
using runtime::Owner;
using runtime::Slot;
using runtime::Ticket;

namespace {

/// `otherwise` for a stale handle.
template <typename T>
T Ask(const std::shared_ptr<runtime::Core>& core, WeakHandle weak, T otherwise, const auto& question) {
  return core ? core->WithTicket(weak, std::move(otherwise), question) : std::move(otherwise);
}

void Tell(const std::shared_ptr<runtime::Core>& core, WeakHandle weak, const auto& change) {
  Ask(core, weak, false, [&](Engine& engine, Ticket& ticket) {
    change(engine, ticket);
    return true;
  });
}

Error WhyNotLive(const Slot& slot, const Engine& engine) {
  if (!slot.fault) return runtime::NotReady();
  return slot.fault.cause == runtime::Fault::Cause::kSkipped ? Error{ErrorCode::kBusy, "skipped"}
                                                             : Explain(slot, engine.graph.Mounted());
}

}  // namespace

AssetHandle::AssetHandle(const AssetHandle& other) : core_(other.core_), weak_(other.weak_) {
  Tell(core_, weak_, [](Engine& /*engine*/, Ticket& ticket) { ++ticket.references; });
}

AssetHandle::~AssetHandle() {
  Tell(core_, weak_, [](Engine& engine, Ticket& ticket) { engine.requests.Release(ticket); });
}

LoadState AssetHandle::State() const {
  return Ask(core_, weak_, LoadState::kStale, [](Engine& /*engine*/, const Ticket& ticket) {
    const Slot& slot = *ticket.slot;
    if (slot.live != nullptr) return LoadState::kReady;
    if (!slot.fault) return LoadState::kLoading;
    return slot.fault.cause == runtime::Fault::Cause::kSkipped ? LoadState::kSkipped : LoadState::kFailed;
  });
}

std::optional<Error> AssetHandle::GetError() const {
  return Ask(core_, weak_, std::optional(runtime::StaleHandle()), [](Engine& engine, const Ticket& ticket) {
    return ticket.slot->fault ? std::optional(Explain(*ticket.slot, engine.graph.Mounted())) : std::nullopt;
  });
}

std::optional<std::string> AssetHandle::CookError() const {
  return Ask(core_, weak_, std::optional<std::string>(), [](Engine& engine, const Ticket& ticket) {
    const std::optional<ListedAsset> listed = engine.graph.Mounted().Find(ticket.slot->id);
    const bool has_failed = listed && listed->asset.standing == Standing::kLastGood;
    return has_failed ? std::optional(std::string(listed->asset.failure)) : std::nullopt;
  });
}

Bytes AssetHandle::Summary() const {
  return Ask(core_, weak_, Bytes(), [](Engine& engine, const Ticket& ticket) {
    const std::optional<ListedAsset> listed = engine.graph.Mounted().Find(ticket.slot->id);
    return listed ? Bytes(listed->asset.summary.begin(), listed->asset.summary.end()) : Bytes();
  });
}

AssetId AssetHandle::Id() const {
  return Ask(core_, weak_, AssetId{},
             [](Engine& /*engine*/, const Ticket& ticket) { return ticket.slot->id; });
}

std::string AssetHandle::Name() const {
  return Ask(core_, weak_, std::string(), [](Engine& engine, const Ticket& ticket) {
    return NameOf(*ticket.slot, engine.graph.Mounted());
  });
}

Error AssetHandle::Named(Error error) const {
  return Within(Name(), std::move(error));
}

std::uint32_t AssetHandle::Revision() const {
  return Ask(core_, weak_, std::uint32_t{0},
             [](Engine& /*engine*/, const Ticket& ticket) { return ticket.slot->revision; });
}

Result<SlicedBytes> AssetHandle::Data(std::string_view kind) const {
  return Ask(core_, weak_, Result<SlicedBytes>(runtime::StaleHandle()),
             [&](Engine& engine, const Ticket& ticket) -> Result<SlicedBytes> {
               const runtime::Version* live = ticket.slot->live;
               if (live == nullptr) return WhyNotLive(*ticket.slot, engine);
               if (!kind.empty() && live->listing.asset.kind != kind)
                 return runtime::WrongKind(live->listing.asset, kind);
               return live->data.Bytes(live->listing.asset);
             });
}

UploadId AssetHandle::Upload() const {
  return Ask(core_, weak_, UploadId::kNone, [](Engine& /*engine*/, const Ticket& ticket) {
    return ticket.slot->live != nullptr ? ticket.slot->live->data.Upload() : UploadId::kNone;
  });
}

std::uint32_t AssetHandle::DependencyCount() const {
  return Ask(core_, weak_, std::uint32_t{0}, [](Engine& /*engine*/, const Ticket& ticket) {
    const runtime::Version* live = ticket.slot->live;
    return live != nullptr ? static_cast<std::uint32_t>(live->listing.asset.dependencies.size()) : 0;
  });
}

AssetId AssetHandle::DependencyId(std::uint32_t slot) const {
  return Ask(core_, weak_, AssetId{}, [&](Engine& /*engine*/, const Ticket& ticket) {
    const runtime::Version* live = ticket.slot->live;
    return live != nullptr && slot < live->listing.asset.dependencies.size()
               ? live->listing.asset.dependencies[slot]
               : AssetId{};
  });
}

Result<AssetHandle> AssetHandle::DependencyOfKind(std::uint32_t slot, std::string_view kind,
                                                  CallSite site) const {
  return Ask(core_, weak_, Result<AssetHandle>(runtime::StaleHandle()),
             [&](Engine& engine, const Ticket& ticket) -> Result<AssetHandle> {
               const runtime::Version* live = ticket.slot->live;
               if (live == nullptr) return WhyNotLive(*ticket.slot, engine);
               const ManifestAsset& asset = live->listing.asset;
               if (slot >= asset.dependencies.size())
                 return NotFound(std::string(asset.name) + " has no reference slot " + std::to_string(slot));
               const AssetId id = asset.dependencies[slot];
               GALLEY_ASSIGN(Ticket * opened,
                             slot < asset.LoadedCount()
                                 ? engine.requests.Open(*engine.graph.Find(id), kind, ticket.demand)
                                 : engine.requests.Open(id, kind, runtime::DemandOf({})));
               opened->site = site;
               return core_->HandleOf(opened);
             });
}

std::optional<SliceInfo> AssetHandle::Detail(DetailLevel level) const {
  return Ask(core_, weak_, std::optional<SliceInfo>(),
             [&](Engine& /*engine*/, const Ticket& ticket) -> std::optional<SliceInfo> {
               const runtime::Version* version =
                   ticket.slot->live != nullptr ? ticket.slot->live : ticket.slot->next;
               if (version == nullptr || level.index >= version->listing.asset.SliceCount())
                 return std::nullopt;
               const ManifestAsset& asset = version->listing.asset;
               return asset.slices.empty() ? SliceInfo{asset.size}
                                           : asset.slices[asset.slices.size() - 1 - level.index].info;
             });
}

void AssetHandle::SetPriority(StreamPriority priority) const {
  Tell(core_, weak_, [&](Engine& engine, Ticket& ticket) {
    runtime::Demand demand = ticket.demand;
    demand.priority = runtime::WeightOf(priority);
    engine.requests.SetDemand(ticket, demand);
  });
}

void AssetHandle::SetFinest(DetailLevel finest) const {
  Tell(core_, weak_, [&](Engine& engine, Ticket& ticket) {
    engine.requests.SetDemand(ticket, {ticket.demand.priority, finest.index, ticket.demand.is_required,
                                       ticket.demand.is_whole && finest.index == 0});
  });
}

LeaseOwner::~LeaseOwner() {
  if (!core_) return;
  core_->WithOwner(weak_, false, [](Engine& engine, Owner& owner) {
    engine.requests.End(owner);
    return true;
  });
}

Result<AssetHandle> LeaseOwner::Lease(const AssetKey& key, const StreamOptions& options) {
  if (!core_) return runtime::StaleHandle();
  return core_->WithOwner(weak_, Result<AssetHandle>(runtime::StaleHandle()),
                          [&](Engine& engine, Owner& owner) -> Result<AssetHandle> {
                            GALLEY_ASSIGN(Ticket * ticket,
                                          engine.requests.Lease(owner, key, runtime::DemandOf(options)));
                            engine.requests.SetCallback(*ticket, options.callback);
                            return core_->HandleOf(ticket);
                          });
}

void LeaseOwner::Release(const AssetKey& key) {
  if (!core_) return;
  core_->WithOwner(weak_, false, [&](Engine& engine, const Owner& owner) {
    if (Ticket* ticket = engine.requests.FindLeaseToEnd(owner, key)) engine.requests.End(*ticket);
    return true;
  });
}

}  // namespace galley
