#include "galley/asset_manager.h"

#include "runtime/core.h"
#include "runtime/piece_stream.h"
#include "runtime/reports.h"

namespace galley {

using runtime::Demand;
using runtime::ManagerState;
using runtime::MountTable;
using runtime::Request;

namespace {

Result<AssetHandle> MakeRequest(runtime::Core& core, const AssetKey& key, std::string_view kind,
                                const Demand& demand, AssetCallback callback, CallSite site) {
  return core.With([&](ManagerState& state) -> Result<AssetHandle> {
    if (!state.is_usable) return runtime::UnknownAsset(key, state.graph.Mounted());
    GALLEY_ASSIGN(Request * request, state.request_table.Open(key, kind, demand));
    request->site = site;
    state.request_table.SetCallback(*request, callback);
    return core.HandleOf(request);
  });
}

}  // namespace

AssetManager::AssetManager(const RuntimeOptions& options) : core_(std::make_shared<runtime::Core>(options)) {}

AssetManager::~AssetManager() {
  core_->Close();
}

MountResult AssetManager::Mount(std::string_view path) {
  return core_->ChangeMounts([&](MountTable& mounts) { return mounts.Mount(DiskPath(std::string(path))); });
}

MountResult AssetManager::Mount(std::string_view name, std::shared_ptr<const PakReader> reader) {
  return core_->ChangeMounts(
      [&](MountTable& mounts) { return mounts.Mount(std::string(name), std::move(reader)); });
}

Status AssetManager::Unmount(MountId mount) {
  return core_->ChangeMounts([&](MountTable& mounts) { return mounts.Unmount(mount); });
}

std::vector<MountInfo> AssetManager::Mounts() const {
  return core_->Mounts();
}

std::vector<MountedAsset> AssetManager::List(std::string_view name_prefix, std::string_view kind) const {
  const runtime::Layers layers = core_->LatestLayers();
  std::vector<MountedAsset> assets;
  for (const auto& [asset, layer] : layers->Assets(name_prefix, kind))
    assets.push_back({asset.id, std::string(asset.name), std::string(asset.kind), asset.size, layer->mount});
  return assets;
}

Result<AssetHandle> AssetManager::StreamKind(const AssetKey& key, std::string_view kind,
                                             const StreamOptions& options, CallSite site) {
  return MakeRequest(*core_, key, kind, runtime::DemandOf(options), options.callback, site);
}

Result<AssetHandle> AssetManager::LoadKind(const AssetKey& key, std::string_view kind, CallSite site) {
  const Demand demand = {.priority = 1, .finest = 0, .is_required = true, .is_whole = true};
  Result<AssetHandle> handle = MakeRequest(*core_, key, kind, demand, {}, site);
  if (!handle && handle.GetError().code == ErrorCode::kNotFound) {
    // A cook may have added it a moment ago.
    core_->Refresh();
    handle = MakeRequest(*core_, key, kind, demand, {}, site);
  }
  GALLEY_TRY(handle);
  GALLEY_TRY(Wait(*handle));
  return handle;
}

Status AssetManager::Wait(const AssetHandle& handle) {
  return handle.core_ == core_ ? core_->Wait(handle.weak_) : runtime::StaleHandle();
}

void AssetManager::Unload(const AssetHandle& handle) {
  if (handle.core_ != core_) return;
  core_->WithRequest(handle.weak_, false, [](ManagerState& state, Request& request) {
    state.graph.WaiveGrace(*request.entry);
    state.request_table.End(request);
    return true;
  });
}

Result<std::unique_ptr<AssetStream>> AssetManager::OpenStream(const AssetKey& key) {
  core_->Refresh();
  const runtime::Layers layers = core_->LatestLayers();
  const std::optional<ListedAsset> listed = key.is_id ? layers->Find(key.id) : layers->Find(key.name);
  if (!listed) return runtime::UnknownAsset(key, *layers);
  return runtime::OpenPieces(layers, *listed);
}

AssetHandle AssetManager::Resolve(WeakHandle weak) {
  const bool is_live = core_->WithRequest(
      weak, false, [](ManagerState& /*state*/, Request& request) { return ++request.references > 0; });
  return is_live ? AssetHandle(core_, weak) : AssetHandle();
}

Result<LeaseOwner> AssetManager::MakeOwner(std::string_view name) {
  return core_->With([&](ManagerState& state) -> Result<LeaseOwner> {
    runtime::Owner* owner = state.is_usable ? state.request_table.Owners().Add() : nullptr;
    if (owner == nullptr) return runtime::TablesFull(name);
    name.copy(owner->name.data(), owner->name.size() - 1);
    return LeaseOwner(core_, state.request_table.Owners().HandleOf(*owner));
  });
}

void AssetManager::Update() {
  core_->Update();
}

void AssetManager::CollectAll() {
  core_->CollectAll();
  core_->ForgetUnusedMounts();
}

RuntimeStats AssetManager::Stats() const {
  return core_->With([&](ManagerState& state) {
    RuntimeStats stats{.assets = state.graph.Entries().Count(),
                       .requests = state.request_table.Requests().Count(),
                       .is_busy = core_->IsBusy()};
    for (const runtime::Pool& pool : state.memory.Pools()) stats.memory += pool.usage.used;
    return stats;
  });
}

PoolUsage AssetManager::Usage(std::string_view kind) const {
  return core_->With([&](ManagerState& state) { return state.memory.PoolOf(kind).usage; });
}

std::string AssetManager::LeakReport() const {
  return core_->With([](ManagerState& state) {
    return runtime::ReportLeaks(state.request_table.Requests(), state.graph.Mounted());
  });
}

}  // namespace galley
