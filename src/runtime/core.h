// The state behind an AssetManager and its handles, under one lock. Handles keep the core, but not its
// engine, alive.
#pragma once

#include "runtime/requests.h"
#include "runtime/streamer.h"

namespace galley::runtime {

/// Notes whether the allocator refused anything during set-up.
class CheckedAllocator final : public Allocator {
 public:
  /// Null for the global operator new, and whole pages for large blocks.
  explicit CheckedAllocator(Allocator* inner) : inner_(inner) {}

  void* Allocate(std::size_t size) override;
  void Free(void* block, std::size_t size) override;
  bool HasRefused() const { return has_refused_; }

 private:
  Allocator* inner_;
  std::atomic<bool> has_refused_ = false;
};

struct Engine {
  explicit Engine(const RuntimeOptions& given);

  CheckedAllocator allocator;
  const RuntimeOptions options;
  Library library{options.reload_interval, options.map_paks ? PakAccess::kMapped : PakAccess::kRead};
  Memory memory{options};
  Graph graph{options, memory, library};
  Requests requests{options, graph};
  Loader loader{options, library};
  Streamer streamer{options, graph, memory, loader};
  const bool is_usable = !allocator.HasRefused();
};

class Core : public std::enable_shared_from_this<Core> {
 public:
  explicit Core(const RuntimeOptions& options) : engine_(std::make_unique<Engine>(options)) {}

  /// Calls `work(engine)` under the lock. Only while the manager lives.
  auto With(const auto& work) {
    const Lock lock(mutex_);
    return work(*engine_);
  }

  /// Calls `work(engine, record)` under the lock, or returns `otherwise` if the record has ended.
  template <typename T>
  T WithTicket(WeakHandle weak, T otherwise, const auto& work) {
    const Lock lock(mutex_);
    Ticket* ticket = engine_ ? engine_->requests.Tickets().Find(weak) : nullptr;
    return ticket != nullptr ? T(work(*engine_, *ticket)) : std::move(otherwise);
  }
  template <typename T>
  T WithOwner(WeakHandle weak, T otherwise, const auto& work) {
    const Lock lock(mutex_);
    Owner* owner = engine_ ? engine_->requests.Owners().Find(weak) : nullptr;
    return owner != nullptr ? T(work(*engine_, *owner)) : std::move(otherwise);
  }

  /// Under the lock. The handle takes over one reference, and so must outlive the lock.
  Result<AssetHandle> HandleOf(const Result<Ticket*>& ticket);

  Status Mount(const DiskPath& path);
  void Refresh() { engine_->library.Refresh(); }
  void Update();
  Status Wait(WeakHandle weak);
  void CollectAll();
  void Close();

  /// Under the lock.
  bool IsBusy() const;

 private:
  /// Does what can be done, until `deadline`. False if there was nothing.
  bool Pump(Lock& lock, Turn turn, Clock::time_point deadline);
  bool CallBackOne(Lock& lock);
  std::optional<Status> Outcome(Ticket& ticket);
  bool IsGameThread() const { return game_thread_ == std::this_thread::get_id(); }

  BriefMutex mutex_;
  std::unique_ptr<Engine> engine_;
  std::thread::id game_thread_ = std::this_thread::get_id();
  bool last_update_was_busy_ = false;
};

}  // namespace galley::runtime
