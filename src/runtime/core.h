// The state behind an AssetManager and its handles, all under one lock. A handle shares ownership of the
// Core, so it can outlive its manager. The manager's destructor frees the ManagerState inside, and from then
// on every handle is stale.
#pragma once

#include <cassert>
#include <functional>

#include "runtime/requests.h"
#include "runtime/streamer.h"

namespace galley::runtime {

/// Passes calls on to the game's allocator, and remembers whether it ever refused one. That is how the
/// manager learns that its tables could not be made.
class CheckedAllocator final : public Allocator {
 public:
  /// If `inner` is null, small blocks come from the global operator new and large ones straight from the
  /// system.
  explicit CheckedAllocator(Allocator* inner) : inner_(inner) {}

  void* Allocate(std::size_t size) override;
  void Free(void* block, std::size_t size) override;
  bool HasRefused() const { return has_refused_; }

 private:
  Allocator* inner_;
  std::atomic<bool> has_refused_ = false;
};

/// The parts of a manager. Each is built after those that it uses.
struct ManagerState {
  explicit ManagerState(const RuntimeOptions& given);

  CheckedAllocator allocator;
  const RuntimeOptions options;
  MountTable mounts{options.reload_interval, options.map_paks ? PakAccess::kMapped : PakAccess::kRead};
  Memory memory{options};
  Graph graph{options, memory, mounts};
  RequestTable request_table{options, graph};
  Loader loader{options, mounts};
  Streamer streamer{options, graph, memory, loader};
  const bool is_usable = !allocator.HasRefused();
};

class Core : public std::enable_shared_from_this<Core> {
 public:
  explicit Core(const RuntimeOptions& options) : state_(std::make_unique<ManagerState>(options)) {}

  /// Calls `work(state)` under the lock. The manager must still exist.
  auto With(const auto& work) {
    const Lock lock(mutex_);
    assert(state_ != nullptr);
    return work(*state_);
  }

  /// These call `work(state, record)` under the lock. If the request or owner has ended, they return
  /// `otherwise`.
  template <typename T>
  T WithRequest(WeakHandle weak, T otherwise, const auto& work) {
    const Lock lock(mutex_);
    Request* request = state_ ? state_->request_table.Requests().Find(weak) : nullptr;
    return request != nullptr ? T(work(*state_, *request)) : std::move(otherwise);
  }
  template <typename T>
  T WithOwner(WeakHandle weak, T otherwise, const auto& work) {
    const Lock lock(mutex_);
    Owner* owner = state_ ? state_->request_table.Owners().Find(weak) : nullptr;
    return owner != nullptr ? T(work(*state_, *owner)) : std::move(otherwise);
  }

  /// Makes a handle, which takes over one of the request's references. The lock must be held, and must be
  /// released before the handle is destroyed, because its destructor takes the lock.
  Result<AssetHandle> HandleOf(const Result<Request*>& request);

  /// Calls `change(mounts)` without the lock, and then has the assets in memory follow what it changed.
  MountResult ChangeMounts(const std::function<MountResult(MountTable&)>& change);
  std::vector<MountInfo> Mounts() const { return state_->mounts.Mounts(); }
  Layers LatestLayers() const;
  void ForgetUnusedMounts() { state_->mounts.ForgetUnused(); }
  void Refresh() { state_->mounts.Refresh(); }
  void Update();
  Status Wait(WeakHandle weak);
  void CollectAll();
  void Close();

  /// Returns whether more calls of Update have work to do. The lock must be held.
  bool IsBusy() const;

 private:
  /// Gives each kind of work a share of the time until `deadline`. Returns false if there was no work at all.
  bool Pump(Lock& lock, Caller caller, Clock::time_point deadline);
  bool CallBackOne(Lock& lock);
  std::optional<Status> Outcome(Request& request);
  bool IsGameThread() const { return game_thread_ == std::this_thread::get_id(); }

  CoreMutex mutex_;
  std::unique_ptr<ManagerState> state_;
  std::thread::id game_thread_ = std::this_thread::get_id();
  bool last_update_was_busy_ = false;
};

}  // namespace galley::runtime
