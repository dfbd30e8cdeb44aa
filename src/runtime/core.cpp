#include "runtime/core.h"

#include "platform/system.h"
#include "runtime/reports.h"

namespace galley::runtime {
namespace {

constexpr std::align_val_t kAlignment{16};

/// A heap may keep freed blocks for good, so from this size they bypass it.
constexpr std::size_t kLargeBlock = std::size_t{256} * 1024;

/// How long a waiting thread keeps the lock, which Update may want.
constexpr std::chrono::microseconds kWaitersTurn{100};

/// Each stage does this many pieces between looks at the clock, and so at least this many however late it is.
constexpr int kPiecesAtOnce = 8;

RuntimeOptions Completed(RuntimeOptions options, Allocator& allocator) {
  options.allocator = &allocator;
  options.max_assets = std::clamp(options.max_assets, 1U, 1U << 26U);
  options.frame_bytes = std::clamp(options.frame_bytes, ByteSize{1}, kNoLimit);
  return options;
}

/// Whether it did any.
bool Repeat(Clock::time_point deadline, const auto& do_one) {
  for (int done = 0;; ++done) {
    if (done > 0 && done % kPiecesAtOnce == 0 && Clock::now() >= deadline) return true;
    if (!do_one()) return done > 0;
  }
}

}  // namespace

void* CheckedAllocator::Allocate(std::size_t size) {
  void* block = inner_ != nullptr     ? inner_->Allocate(size)
                : size >= kLargeBlock ? AllocatePages(size)
                                      :
                                      operator new(size, kAlignment, std::nothrow);
  if (block == nullptr) has_refused_ = true;
  return block;
}

void CheckedAllocator::Free(void* block, std::size_t size) {
  if (inner_ != nullptr) return inner_->Free(block, size);
  size >= kLargeBlock ? FreePages(block, size) : operator delete(block, kAlignment);
}

Engine::Engine(const RuntimeOptions& given)
    : allocator(given.allocator), options(Completed(given, allocator)) {}

Result<AssetHandle> Core::HandleOf(const Result<Ticket*>& ticket) {
  GALLEY_TRY(ticket);
  return AssetHandle(shared_from_this(), engine_->requests.Tickets().HandleOf(**ticket));
}

Status Core::Mount(const DiskPath& path) {
  if (!engine_->is_usable)
    return Error{ErrorCode::kSystem, "the allocator had no memory for the asset manager's tables",
                 "lower RuntimeOptions::max_assets"};
  Status mounted = engine_->library.Mount(path);
  // What is only kept in case it is wanted again must not be handed out in its old version.
  const Lock lock(mutex_);
  Graph& graph = engine_->graph;
  graph.AdoptLayers();
  while (graph.SettleOne() || graph.RefreshOne() || graph.CompareOne() ||
         graph.CollectOne(Clock::time_point::min())) {
  }
  return mounted;
}

bool Core::Pump(Lock& lock, Turn turn, Clock::time_point deadline) {
  Graph& graph = engine_->graph;
  Streamer& streamer = engine_->streamer;
  const bool is_update = turn == Turn::kUpdate;
  const Patience patience = is_update ? Patience::kNeverWaits : Patience::kWaits;
  const Clock::time_point now = Clock::now();
  // So that a flood of one kind of work leaves time for the others.
  const auto share = [&](int eighths) { return now + (deadline - now) * eighths / 8; };

  graph.AdoptLayers();
  graph.RetryOneReload();
  streamer.Exchange(patience);
  bool worked = Repeat(share(2), [&] { return streamer.ReceiveOne(); });
  if (IsGameThread())
    worked |= streamer.Upload(lock, is_update ? engine_->options.frame_bytes : kNoLimit, share(3));
  worked |= Repeat(share(4), [&] {
    return graph.CommitOne() || (is_update ? graph.SwapOne() : IsGameThread() && graph.SwapOneAwaited()) ||
           graph.SettleOne() || graph.LinkOne();
  });
  worked |= Repeat(share(5), [&] { return graph.SettleOne() || graph.RefreshOne(); });
  Repeat(share(7), [&] { return streamer.AdmitOne(turn); });
  worked |= streamer.EndAdmitting();
  worked |= Repeat(deadline, [&] {
    return graph.SettleOne() || engine_->memory.RipenOne() ||
           (IsGameThread() && streamer.DestroyOneUpload(lock)) ||
           graph.CollectOne(graph.IsCrowded() ? Clock::time_point::max()
                                              : Clock::now() - engine_->options.grace) ||
           graph.RefreshOne();
  });
  worked |= Repeat(deadline, [&] { return graph.CompareOne(); });
  streamer.Exchange(patience);
  return worked;
}

bool Core::CallBackOne(Lock& lock) {
  Ticket* ticket = engine_->graph.Callbacks().PopFront();
  if (ticket == nullptr) return false;
  const auto event = static_cast<AssetEvent>(std::countr_zero(ticket->events));
  ticket->events &= ticket->events - 1;
  if (ticket->events != 0) engine_->graph.Callbacks().PushBack(*ticket);
  const AssetCallback callback = ticket->callback;
  ++ticket->references;
  {
    const Result<AssetHandle> handle = HandleOf(ticket);
    lock.unlock();
    callback.function(callback.context, *handle, event);
  }
  lock.lock();
  return true;
}

void Core::Update() {
  const Clock::time_point start = Clock::now();
  Lock lock(mutex_);
  const auto time = std::chrono::duration_cast<Clock::duration>(
      std::min<std::chrono::microseconds>(engine_->options.frame_time, std::chrono::hours(1)));
  game_thread_ = std::this_thread::get_id();
  engine_->memory.NextFrame();
  engine_->streamer.BeginFrame();
  last_update_was_busy_ = Pump(lock, Turn::kUpdate, start + time);
  // All of them, since one may have to replace a view that is about to go. Any that they cause wait for the
  // next frame.
  for (std::size_t left = engine_->graph.CountCallbacks(); left > 0 && CallBackOne(lock);) --left;
}

std::optional<Status> Core::Outcome(Ticket& ticket) {
  Graph& graph = engine_->graph;
  const Slot& slot = *ticket.slot;
  const Slot* lacking =
      slot.live == nullptr ? &slot
      : ticket.demand.is_whole
          ? graph.FindIncomplete(*ticket.slot, IsGameThread() ? Reloads::kAwaited : Reloads::kIgnored)
          : nullptr;
  if (lacking == nullptr) return Status();
  if (!lacking->fault) return std::nullopt;
  const Error error = Explain(*lacking, graph.Mounted());
  return lacking == &slot ? error : Within(NameOf(slot, graph.Mounted()), error);
}

Status Core::Wait(WeakHandle weak) {
  Lock lock(mutex_);
  Engine& engine = *engine_;
  const auto count_waiter = [&](int change) {
    Ticket* ticket = engine.requests.Tickets().Find(weak);
    if (ticket == nullptr) return;
    ticket->waiters += change;
    change > 0 ? engine.graph.Touch(*ticket->slot) : engine.graph.Touch(*ticket->slot, {});
  };
  count_waiter(1);
  std::optional<Status> outcome;
  for (bool is_stuck = false;;) {
    Ticket* ticket = engine.requests.Tickets().Find(weak);
    outcome = ticket != nullptr ? Outcome(*ticket) : Status(StaleHandle());
    if (!outcome && is_stuck) outcome = Stalled(*ticket->slot, engine.memory.Pools(), engine.graph.Mounted());
    if (outcome) break;
    if (Pump(lock, Turn::kWait, Clock::now() + kWaitersTurn)) {
      lock.unlock();
    } else if (engine.streamer.AreWorkersBusy() || engine.streamer.HasUploads() ||
               (!IsGameThread() && engine.streamer.CanUpdateHelp())) {
      lock.unlock();
      engine.loader.HelpOrWait();
    } else {
      is_stuck = true;
      continue;
    }
    lock.lock();
  }
  count_waiter(-1);
  engine.loader.LeaveToWorkers();
  return *std::move(outcome);
}

void Core::CollectAll() {
  Lock lock(mutex_);
  Engine& engine = *engine_;
  game_thread_ = std::this_thread::get_id();
  while (true) {
    while (engine.graph.SettleOne() || engine.graph.RefreshOne() ||
           engine.graph.CollectOne(Clock::time_point::max()) || engine.streamer.ReceiveOne()) {
    }
    engine.streamer.FinishCancelledUploads();
    engine.memory.EndFrames();
    while (engine.memory.RipenOne() || engine.streamer.DestroyOneUpload(lock)) {
    }
    if (!engine.memory.IsRetiring() && !engine.streamer.HasCancelledSteps())
      return engine.loader.LeaveToWorkers();
    engine.streamer.Exchange(Patience::kWaits);
    if (engine.streamer.HasReceived()) continue;
    lock.unlock();
    engine.loader.HelpOrWait();
    lock.lock();
  }
}

void Core::Close() {
  With([](Engine& engine) {
    for (std::uint32_t index = 0; index < engine.requests.Tickets().Reach(); ++index) {
      if (Ticket* ticket = engine.requests.Tickets().At(index)) engine.requests.End(*ticket);
    }
    engine.graph.EvictAll();
  });
  CollectAll();
  Lock lock(mutex_);
  const std::unique_ptr<Engine> engine = std::move(engine_);
  lock.unlock();
}

bool Core::IsBusy() const {
  return last_update_was_busy_ || engine_->graph.HasWork() || engine_->streamer.HasSteps() ||
         engine_->memory.IsRetiring();
}

}  // namespace galley::runtime
