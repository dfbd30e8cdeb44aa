#include "galley/asset_handle.h"

#include "runtime/core.h"
#include "runtime/reports.h"

namespace galley {

using runtime::AssetEntry;
using runtime::ManagerState;
using runtime::Owner;
using runtime::Request;

namespace {

/// `otherwise` for a stale handle.
template <typename T>
T Query(const std::shared_ptr<runtime::Core>& core, WeakHandle weak, T otherwise, const auto& query) {
  return core ? core->WithRequest(weak, std::move(otherwise), query) : std::move(otherwise);
}

void Change(const std::shared_ptr<runtime::Core>& core, WeakHandle weak, const auto& change) {
  Query(core, weak, false, [&](ManagerState& state, Request& request) {
    change(state, request);
    return true;
  });
}

Error WhyNotLive(const AssetEntry& entry, const ManagerState& state) {
  if (!entry.fault) return runtime::NotReady();
  return entry.fault.cause == runtime::Fault::Cause::kSkipped ? Error{ErrorCode::kBusy, "skipped"}
                                                              : Explain(entry, state.graph.Mounted());
}

}  // namespace

AssetHandle::AssetHandle(const AssetHandle& other) : core_(other.core_), weak_(other.weak_) {
  Change(core_, weak_, [](ManagerState& /*state*/, Request& request) { ++request.references; });
}

AssetHandle::~AssetHandle() {
  Change(core_, weak_, [](ManagerState& state, Request& request) { state.request_table.Release(request); });
}

LoadState AssetHandle::State() const {
  return Query(core_, weak_, LoadState::kStale, [](ManagerState& /*state*/, const Request& request) {
    const AssetEntry& entry = *request.entry;
    if (entry.live != nullptr) return LoadState::kReady;
    if (!entry.fault) return LoadState::kLoading;
    return entry.fault.cause == runtime::Fault::Cause::kSkipped ? LoadState::kSkipped : LoadState::kFailed;
  });
}

std::optional<Error> AssetHandle::GetError() const {
  return Query(core_, weak_, std::optional(runtime::StaleHandle()),
               [](ManagerState& state, const Request& request) {
                 return request.entry->fault ? std::optional(Explain(*request.entry, state.graph.Mounted()))
                                             : std::nullopt;
               });
}

std::optional<std::string> AssetHandle::CookError() const {
  return Query(core_, weak_, std::optional<std::string>(), [](ManagerState& state, const Request& request) {
    const std::optional<ListedAsset> listed = state.graph.Mounted().Find(request.entry->id);
    const bool has_failed = listed && listed->asset.standing == Standing::kLastGood;
    return has_failed ? std::optional(std::string(listed->asset.failure)) : std::nullopt;
  });
}

Bytes AssetHandle::Summary() const {
  return Query(core_, weak_, Bytes(), [](ManagerState& state, const Request& request) {
    const std::optional<ListedAsset> listed = state.graph.Mounted().Find(request.entry->id);
    return listed ? Bytes(listed->asset.summary.begin(), listed->asset.summary.end()) : Bytes();
  });
}

AssetId AssetHandle::Id() const {
  return Query(core_, weak_, AssetId{},
               [](ManagerState& /*state*/, const Request& request) { return request.entry->id; });
}

std::string AssetHandle::Name() const {
  return Query(core_, weak_, std::string(), [](ManagerState& state, const Request& request) {
    return NameOf(*request.entry, state.graph.Mounted());
  });
}

Error AssetHandle::Named(Error error) const {
  return Within(Name(), std::move(error));
}

std::uint32_t AssetHandle::Revision() const {
  return Query(core_, weak_, std::uint32_t{0},
               [](ManagerState& /*state*/, const Request& request) { return request.entry->revision; });
}

Result<SlicedBytes> AssetHandle::Data(std::string_view kind) const {
  return Query(core_, weak_, Result<SlicedBytes>(runtime::StaleHandle()),
               [&](ManagerState& state, const Request& request) -> Result<SlicedBytes> {
                 const runtime::Version* live = request.entry->live;
                 if (live == nullptr) return WhyNotLive(*request.entry, state);
                 if (!kind.empty() && live->listing.asset.kind != kind)
                   return runtime::WrongKind(live->listing.asset, kind);
                 return live->data.Bytes(live->listing.asset);
               });
}

UploadId AssetHandle::Upload() const {
  return Query(core_, weak_, UploadId::kNone, [](ManagerState& /*state*/, const Request& request) {
    return request.entry->live != nullptr ? request.entry->live->data.Upload() : UploadId::kNone;
  });
}

std::uint32_t AssetHandle::DependencyCount() const {
  return Query(core_, weak_, std::uint32_t{0}, [](ManagerState& /*state*/, const Request& request) {
    const runtime::Version* live = request.entry->live;
    return live != nullptr ? static_cast<std::uint32_t>(live->listing.asset.dependencies.size()) : 0;
  });
}

AssetId AssetHandle::DependencyId(std::uint32_t slot) const {
  return Query(core_, weak_, AssetId{}, [&](ManagerState& /*state*/, const Request& request) {
    const runtime::Version* live = request.entry->live;
    return live != nullptr && slot < live->listing.asset.dependencies.size()
               ? live->listing.asset.dependencies[slot]
               : AssetId{};
  });
}

Result<AssetHandle> AssetHandle::DependencyOfKind(std::uint32_t slot, std::string_view kind,
                                                  CallSite site) const {
  return Query(
      core_, weak_, Result<AssetHandle>(runtime::StaleHandle()),
      [&](ManagerState& state, const Request& request) -> Result<AssetHandle> {
        const runtime::Version* live = request.entry->live;
        if (live == nullptr) return WhyNotLive(*request.entry, state);
        const ManifestAsset& asset = live->listing.asset;
        if (slot >= asset.dependencies.size())
          return NotFound(std::string(asset.name) + " has no reference slot " + std::to_string(slot));
        const AssetId id = asset.dependencies[slot];
        GALLEY_ASSIGN(Request * opened,
                      slot < asset.LoadedCount()
                          ? state.request_table.Open(*state.graph.Find(id), kind, request.demand)
                          : state.request_table.Open(id, kind, runtime::DemandOf({})));
        opened->site = site;
        return core_->HandleOf(opened);
      });
}

std::optional<SliceInfo> AssetHandle::Detail(DetailLevel level) const {
  return Query(core_, weak_, std::optional<SliceInfo>(),
               [&](ManagerState& /*state*/, const Request& request) -> std::optional<SliceInfo> {
                 const runtime::Version* version =
                     request.entry->live != nullptr ? request.entry->live : request.entry->next;
                 if (version == nullptr || level.index >= version->listing.asset.SliceCount())
                   return std::nullopt;
                 const ManifestAsset& asset = version->listing.asset;
                 return asset.slices.empty() ? SliceInfo{asset.size}
                                             : asset.slices[asset.slices.size() - 1 - level.index].info;
               });
}

void AssetHandle::SetPriority(StreamPriority priority) const {
  Change(core_, weak_, [&](ManagerState& state, Request& request) {
    runtime::Demand demand = request.demand;
    demand.priority = runtime::WeightOf(priority);
    state.request_table.SetDemand(request, demand);
  });
}

void AssetHandle::SetFinest(DetailLevel finest) const {
  Change(core_, weak_, [&](ManagerState& state, Request& request) {
    state.request_table.SetDemand(request, {request.demand.priority, finest.index, request.demand.is_required,
                                            request.demand.is_whole && finest.index == 0});
  });
}

LeaseOwner::~LeaseOwner() {
  if (!core_) return;
  core_->WithOwner(weak_, false, [](ManagerState& state, Owner& owner) {
    state.request_table.End(owner);
    return true;
  });
}

Result<AssetHandle> LeaseOwner::Lease(const AssetKey& key, const StreamOptions& options) {
  if (!core_) return runtime::StaleHandle();
  return core_->WithOwner(weak_, Result<AssetHandle>(runtime::StaleHandle()),
                          [&](ManagerState& state, Owner& owner) -> Result<AssetHandle> {
                            GALLEY_ASSIGN(Request * request,
                                          state.request_table.Lease(owner, key, runtime::DemandOf(options)));
                            state.request_table.SetCallback(*request, options.callback);
                            return core_->HandleOf(request);
                          });
}

void LeaseOwner::Release(const AssetKey& key) {
  if (!core_) return;
  core_->WithOwner(weak_, false, [&](ManagerState& state, const Owner& owner) {
    if (Request* request = state.request_table.FindLeaseToEnd(owner, key)) state.request_table.End(*request);
    return true;
  });
}

}  // namespace galley
