#include "runtime/core.h"

#include <cassert>

#include "platform/system.h"
#include "runtime/reports.h"

namespace galley::runtime {
namespace {

constexpr std::align_val_t kAlignment{16};

/// A heap may keep freed blocks for good, so from this size they bypass it.
constexpr std::size_t kLargeBlock = std::size_t{256} * 1024;

/// How long a waiting thread keeps the lock, which Update may want.
constexpr std::chrono::microseconds kWaiterLockTime{100};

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

ManagerState::ManagerState(const RuntimeOptions& given)
    : allocator(given.allocator), options(Completed(given, allocator)) {}

Result<AssetHandle> Core::HandleOf(const Result<Request*>& request) {
  assert(mutex_.IsHeld());
  GALLEY_TRY(request);
  return AssetHandle(shared_from_this(), state_->request_table.Requests().HandleOf(**request));
}

MountResult Core::ChangeMounts(const std::function<MountResult(MountTable&)>& change) {
  if (!state_->is_usable)
    return Error{ErrorCode::kSystem, "the allocator had no memory for the asset manager's tables",
                 "lower RuntimeOptions::max_assets"};
  MountResult mounted = change(state_->mounts);
  // What is only kept in case it is wanted again must not be handed out in its old version.
  Lock lock(mutex_);
  Graph& graph = state_->graph;
  graph.AdoptLayers();
  while (graph.SettleOne() || graph.RefreshOne() || graph.CompareOne() ||
         graph.CollectOne(Clock::time_point::min())) {
  }
  lock.unlock();
  ForgetUnusedMounts();
  return mounted;
}

Layers Core::LatestLayers() const {
  Layers layers;
  state_->mounts.Adopt(layers);
  return layers;
}

bool Core::Pump(Lock& lock, Caller caller, Clock::time_point deadline) {
  assert(mutex_.IsHeld());
  Graph& graph = state_->graph;
  Streamer& streamer = state_->streamer;
  const bool is_update = caller == Caller::kUpdate;
  const LockWait lock_wait = is_update ? LockWait::kNever : LockWait::kAllowed;
  const Clock::time_point now = Clock::now();
  // So that a flood of one kind of work leaves time for the others.
  const auto share = [&](int eighths) { return now + (deadline - now) * eighths / 8; };

  graph.AdoptLayers();
  graph.RetryOneReload();
  streamer.Exchange(lock_wait);
  bool worked = Repeat(share(2), [&] { return streamer.ReceiveOne(); });
  if (IsGameThread())
    worked |= streamer.Upload(lock, is_update ? state_->options.frame_bytes : kNoLimit, share(3));
  worked |= Repeat(share(4), [&] {
    return graph.CommitOne() || (is_update ? graph.SwapOne() : IsGameThread() && graph.SwapOneAwaited()) ||
           graph.SettleOne() || graph.LinkOne();
  });
  worked |= Repeat(share(5), [&] { return graph.SettleOne() || graph.RefreshOne(); });
  Repeat(share(7), [&] { return streamer.AdmitOne(caller); });
  worked |= streamer.EndAdmitting();
  worked |= Repeat(deadline, [&] {
    return graph.SettleOne() || state_->memory.QueueOneToFree() ||
           (IsGameThread() && streamer.DestroyOneUpload(lock)) ||
           graph.CollectOne(graph.IsCrowded() ? Clock::time_point::max()
                                              : Clock::now() - state_->options.grace) ||
           graph.RefreshOne();
  });
  worked |= Repeat(deadline, [&] { return graph.CompareOne(); });
  streamer.Exchange(lock_wait);
  return worked;
}

bool Core::CallBackOne(Lock& lock) {
  assert(mutex_.IsHeld());
  Request* request = state_->graph.Callbacks().PopFront();
  if (request == nullptr) return false;
  assert(request->events != 0 && request->callback.function != nullptr);
  const auto event = static_cast<AssetEvent>(std::countr_zero(request->events));
  request->events &= request->events - 1;
  if (request->events != 0) state_->graph.Callbacks().PushBack(*request);
  const AssetCallback callback = request->callback;
  ++request->references;
  {
    const Result<AssetHandle> handle = HandleOf(request);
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
      std::min<std::chrono::microseconds>(state_->options.frame_time, std::chrono::hours(1)));
  game_thread_ = std::this_thread::get_id();
  state_->memory.NextFrame();
  state_->streamer.BeginFrame();
  last_update_was_busy_ = Pump(lock, Caller::kUpdate, start + time);
  // All of them, since one may have to replace a view that is about to go. Any that they cause wait for the
  // next frame.
  for (std::size_t left = state_->graph.CountCallbacks(); left > 0 && CallBackOne(lock);) --left;
}

std::optional<Status> Core::Outcome(Request& request) {
  assert(mutex_.IsHeld());
  Graph& graph = state_->graph;
  const AssetEntry& entry = *request.entry;
  const AssetEntry* lacking =
      entry.live == nullptr ? &entry
      : request.demand.is_whole
          ? graph.FindIncomplete(*request.entry, IsGameThread() ? Reloads::kAwaited : Reloads::kIgnored)
          : nullptr;
  if (lacking == nullptr) return Status();
  if (!lacking->fault) return std::nullopt;
  const Error error = Explain(*lacking, graph.Mounted());
  return lacking == &entry ? error : Within(NameOf(entry, graph.Mounted()), error);
}

Status Core::Wait(WeakHandle weak) {
  Lock lock(mutex_);
  ManagerState& state = *state_;
  const auto count_waiter = [&](int change) {
    Request* request = state.request_table.Requests().Find(weak);
    if (request == nullptr) return;
    request->waiters += change;
    change > 0 ? state.graph.Touch(*request->entry) : state.graph.Touch(*request->entry, {});
  };
  count_waiter(1);
  std::optional<Status> outcome;
  for (bool is_stuck = false;;) {
    Request* request = state.request_table.Requests().Find(weak);
    outcome = request != nullptr ? Outcome(*request) : Status(StaleHandle());
    if (!outcome && is_stuck) outcome = Stalled(*request->entry, state.memory.Pools(), state.graph.Mounted());
    if (outcome) break;
    if (Pump(lock, Caller::kWait, Clock::now() + kWaiterLockTime)) {
      lock.unlock();
    } else if (state.streamer.AreWorkersBusy() || state.streamer.HasUploads() ||
               (!IsGameThread() && state.streamer.CanUpdateHelp())) {
      lock.unlock();
      state.loader.HelpOrWait();
    } else {
      is_stuck = true;
      continue;
    }
    lock.lock();
  }
  count_waiter(-1);
  state.loader.LeaveToWorkers();
  return *std::move(outcome);
}

void Core::CollectAll() {
  Lock lock(mutex_);
  ManagerState& state = *state_;
  game_thread_ = std::this_thread::get_id();
  while (true) {
    while (state.graph.SettleOne() || state.graph.RefreshOne() ||
           state.graph.CollectOne(Clock::time_point::max()) || state.streamer.ReceiveOne()) {
    }
    state.streamer.FinishCancelledUploads();
    state.memory.EndFrames();
    while (state.memory.QueueOneToFree() || state.streamer.DestroyOneUpload(lock)) {
    }
    if (!state.memory.IsRetiring() && !state.streamer.HasCancelledTransfers())
      return state.loader.LeaveToWorkers();
    state.streamer.Exchange(LockWait::kAllowed);
    if (state.streamer.HasReceived()) continue;
    lock.unlock();
    state.loader.HelpOrWait();
    lock.lock();
  }
}

void Core::Close() {
  With([](ManagerState& state) {
    for (std::uint32_t index = 0; index < state.request_table.Requests().Reach(); ++index) {
      if (Request* request = state.request_table.Requests().At(index)) state.request_table.End(*request);
    }
    state.graph.EvictAll();
  });
  CollectAll();
  Lock lock(mutex_);
  const std::unique_ptr<ManagerState> state = std::move(state_);
  lock.unlock();
}

bool Core::IsBusy() const {
  assert(mutex_.IsHeld());
  return last_update_was_busy_ || state_->graph.HasWork() || state_->streamer.HasTransfers() ||
         state_->memory.IsRetiring();
}

}  // namespace galley::runtime
