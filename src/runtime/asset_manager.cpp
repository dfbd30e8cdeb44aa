#include "galley/asset_manager.h"

#include "runtime/core.h"
#include "runtime/piece_stream.h"
#include "runtime/reports.h"

namespace galley {

using runtime::Demand;
using runtime::Engine;
using runtime::Ticket;

namespace {

Result<AssetHandle> Request(runtime::Core& core, const AssetKey& key, std::string_view kind,
                            const Demand& demand, AssetCallback callback, CallSite site) {
  return core.With([&](Engine& engine) -> Result<AssetHandle> {
    if (!engine.is_usable) return runtime::UnknownAsset(key, engine.graph.Mounted());
    GALLEY_ASSIGN(Ticket * ticket, engine.requests.Open(key, kind, demand));
    ticket->site = site;
    engine.requests.SetCallback(*ticket, callback);
    return core.HandleOf(ticket);
  });
}

}  // namespace

AssetManager::AssetManager(const RuntimeOptions& options) : core_(std::make_shared<runtime::Core>(options)) {}

AssetManager::~AssetManager() {
  core_->Close();
}

Status AssetManager::Mount(std::string_view path) {
  return core_->Mount(DiskPath(std::string(path)));
}

Result<AssetHandle> AssetManager::StreamKind(const AssetKey& key, std::string_view kind,
                                             const StreamOptions& options, CallSite site) {
  return Request(*core_, key, kind, runtime::DemandOf(options), options.callback, site);
}

Result<AssetHandle> AssetManager::LoadKind(const AssetKey& key, std::string_view kind, CallSite site) {
  const Demand demand = {.priority = 1, .finest = 0, .is_required = true, .is_whole = true};
  Result<AssetHandle> handle = Request(*core_, key, kind, demand, {}, site);
  if (!handle && handle.GetError().code == ErrorCode::kNotFound) {
    // A cook may have added it a moment ago.
    core_->Refresh();
    handle = Request(*core_, key, kind, demand, {}, site);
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
  core_->WithTicket(handle.weak_, false, [](Engine& engine, Ticket& ticket) {
    engine.graph.WaiveGrace(*ticket.slot);
    engine.requests.End(ticket);
    return true;
  });
}

Result<std::unique_ptr<AssetStream>> AssetManager::OpenStream(const AssetKey& key) {
  core_->Refresh();
  runtime::Layers layers;
  core_->With([&](Engine& engine) { return engine.library.Adopt(layers); });
  const std::optional<ListedAsset> listed = key.is_id ? layers->Find(key.id) : layers->Find(key.name);
  if (!listed) return runtime::UnknownAsset(key, *layers);
  return runtime::OpenPieces(layers, *listed);
}

AssetHandle AssetManager::Resolve(WeakHandle weak) {
  const bool is_live = core_->WithTicket(
      weak, false, [](Engine& /*engine*/, Ticket& ticket) { return ++ticket.references > 0; });
  return is_live ? AssetHandle(core_, weak) : AssetHandle();
}

Result<LeaseOwner> AssetManager::MakeOwner(std::string_view name) {
  return core_->With([&](Engine& engine) -> Result<LeaseOwner> {
    runtime::Owner* owner = engine.is_usable ? engine.requests.Owners().Add() : nullptr;
    if (owner == nullptr) return runtime::TablesFull(name);
    name.copy(owner->name.data(), owner->name.size() - 1);
    return LeaseOwner(core_, engine.requests.Owners().HandleOf(*owner));
  });
}

void AssetManager::Update() {
  core_->Update();
}

void AssetManager::CollectAll() {
  core_->CollectAll();
}

RuntimeStats AssetManager::Stats() const {
  return core_->With([&](Engine& engine) {
    RuntimeStats stats{.assets = engine.graph.Slots().Count(),
                       .requests = engine.requests.Tickets().Count(),
                       .is_busy = core_->IsBusy()};
    for (const runtime::Pool& pool : engine.memory.Pools()) stats.memory += pool.usage.used;
    return stats;
  });
}

PoolUsage AssetManager::Usage(std::string_view kind) const {
  return core_->With([&](Engine& engine) { return engine.memory.PoolOf(kind).usage; });
}

std::string AssetManager::LeakReport() const {
  return core_->With(
      [](Engine& engine) { return runtime::ReportLeaks(engine.requests.Tickets(), engine.graph.Mounted()); });
}

}  // namespace galley
