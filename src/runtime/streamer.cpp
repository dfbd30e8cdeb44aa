#include <cassert>

#include "runtime/streamer.h"

namespace galley::runtime {
namespace {

/// What has been sent keeps its order, so more in flight would make a change of priority slow to tell.
constexpr std::size_t kMostTransfers = 1024;
constexpr std::uint64_t kFramesOfReadsInFlight = 2;

}  // namespace

Streamer::Streamer(const RuntimeOptions& options, Graph& graph, Memory& memory, Loader& loader)
    : options_(options),
      graph_(graph),
      memory_(memory),
      loader_(loader),
      transfers_(*options.allocator, kMostTransfers) {}

void Streamer::BeginFrame() {
  begun_ -= std::min(begun_, options_.frame_bytes);
}

void Streamer::Exchange(LockWait lock_wait) {
  with_workers_ += memory_.TakeSlicesToFree(outgoing_.blocks);
  loader_.Exchange(outgoing_, incoming_, lock_wait);
}

bool Streamer::ReceiveOne() {
  if (Block* block = incoming_.blocks.PopFront()) {
    --with_workers_;
    memory_.Forget(*block);
    return true;
  }
  Transfer* transfer = incoming_.transfers.PopFront();
  if (transfer == nullptr) return false;
  --with_workers_;
  if (!transfer->is_abandoned && transfer->target.Upload() != UploadId::kNone) {
    uploading_.PushBack(*transfer);
  } else {
    Finish(*transfer);
  }
  return true;
}

bool Streamer::AdmitOne(Caller caller) {
  if (transfers_.Spare() == 0 || memory_.SpareBlocks() <= kMaxSlices) return false;
  std::deque<Pool>& pools = memory_.Pools();
  for (std::size_t tried = 0; tried < pools.size(); ++tried) {
    if (Admit(pools[next_pool_++ % pools.size()], caller)) {
      ++pieces_admitted_;
      return true;
    }
  }
  return false;
}

bool Streamer::Admit(Pool& pool, Caller caller) {
  // Required assets have eaten into the margin.
  if (caller == Caller::kUpdate && pool.Staying() > pool.SoftLimit() && graph_.IsSettled() &&
      FreeSome(pool, Demand::kUrgent, caller))
    return true;
  if (pool.waiting.Top() == nullptr) return false;
  AssetEntry& entry = *pool.waiting.Top()->member;
  const TransferPlan plan = PlanTransfer(entry).value();
  if (plan.kind == TransferKind::kDetail && (caller == Caller::kWait || memory_.IsCrowded())) return false;
  if (plan.kind == TransferKind::kShed && !graph_.IsSettled()) return false;
  if (plan.kind != TransferKind::kShed) {
    if (in_flight_.bytes / kFramesOfReadsInFlight >= options_.frame_bytes.bytes) return false;
    if (caller == Caller::kUpdate && begun_.bytes > 0 && begun_ + plan.NewBytes() > options_.frame_bytes)
      return false;
    const RoomStatus room = MakeRoom(pool, plan, caller);
    if (room == RoomStatus::kComing) return caller == Caller::kUpdate && SetAside(entry, plan.NewBytes());
    if (room == RoomStatus::kNone)
      return (pool.promised.bytes == 0 && GiveUp(entry, plan)) ||
             (caller == Caller::kUpdate && SetAside(entry, {}));
    if (room != RoomStatus::kEnough) return room == RoomStatus::kMadeSome;
    if (caller == Caller::kUpdate) begun_ += plan.NewBytes();
  }
  Start(plan);
  return true;
}

Streamer::RoomStatus Streamer::MakeRoom(Pool& pool, const TransferPlan& plan, Caller caller) {
  const bool is_required = plan.kind == TransferKind::kRequired;
  const ByteSize limit = is_required ? pool.usage.budget : pool.SoftLimit();
  const ByteSize needed = pool.promised + plan.NewBytes();
  if (pool.usage.used + needed <= limit) return RoomStatus::kEnough;
  if (!graph_.IsSettled()) return RoomStatus::kUndecided;
  if (pool.Staying() + needed <= limit) return RoomStatus::kComing;
  if (plan.version->listing.asset.SizeOfFirst(plan.count) > limit) return RoomStatus::kNone;

  float worth = plan.rank.value;
  if (plan.kind == TransferKind::kOptional) worth /= static_cast<float>(plan.NewBytes().bytes);
  const std::optional<float> limit_of_worth = is_required ? std::nullopt : std::optional(worth);
  const bool can_free = CanFree(pool, {(pool.Staying() + needed).bytes - limit.bytes}, limit_of_worth);
  if ((can_free || !pool.idle.IsEmpty()) && FreeSome(pool, limit_of_worth, caller))
    return RoomStatus::kMadeSome;
  // An asset cannot give way during a transfer of its own.
  return can_free || (pool.transfers > 0 && plan.kind != TransferKind::kDetail) ? RoomStatus::kUndecided
                                                                                : RoomStatus::kNone;
}

bool Streamer::FreeSome(Pool& pool, std::optional<float> worth, Caller caller) {
  if (!pool.idle.IsEmpty()) {
    graph_.Evict(*pool.idle.First());
    return true;
  }
  // A frame that is under way must not lose what it has seen.
  const auto* victim = pool.victims.Top();
  if (victim == nullptr || caller == Caller::kWait) return false;
  const bool is_detail = victim->rank.tier == static_cast<int>(VictimKind::kDetail);
  if (!GivesWay(victim->rank, worth)) return false;
  Version* live = victim->member->live;
  is_detail ? Start({TransferKind::kShed, live, live->data.count - 1}) : graph_.Evict(*victim->member);
  return true;
}

bool Streamer::SetAside(AssetEntry& entry, ByteSize size) {
  if (set_aside_count_ == set_aside_.size()) return false;
  set_aside_[set_aside_count_++] = &entry;
  entry.pool->waiting.Remove(entry);
  entry.pool->promised += size;
  return true;
}

bool Streamer::EndAdmitting() {
  const bool did_more = std::exchange(pieces_admitted_, 0) > set_aside_count_;
  for (AssetEntry* entry : std::span(set_aside_).first(std::exchange(set_aside_count_, 0))) {
    entry->pool->promised = {};
    graph_.Requeue(*entry);
  }
  return did_more;
}

bool Streamer::GiveUp(AssetEntry& entry, TransferPlan plan) {
  const Pool& pool = *entry.pool;
  const bool is_reload = entry.live != nullptr && plan.version == entry.next;
  if (plan.kind == TransferKind::kDetail) return false;
  if (is_reload && !entry.demand.is_whole) {
    // There is no room for both versions in full, so the new one starts coarse.
    plan.count = 1;
    if (pool.usage.used + plan.NewBytes() <= pool.usage.budget) {
      Start(plan);
      return true;
    }
  }
  const bool is_too_big = plan.version->listing.asset.SizeOfFirst(plan.count) > pool.usage.budget;
  if (is_reload && !is_too_big && pool.leaving.bytes > 0) return false;
  if (!is_reload && !is_too_big && plan.kind == TransferKind::kRequired) return false;
  graph_.Fail(entry, {is_reload                              ? Fault::Cause::kNoRoomToReload
                      : plan.kind == TransferKind::kOptional ? Fault::Cause::kSkipped
                                                             : Fault::Cause::kTooBig,
                      entry.id});
  return true;
}

void Streamer::Start(const TransferPlan& plan) {
  Version& version = *plan.version;
  AssetEntry& entry = *version.entry;
  const ManifestAsset& asset = version.listing.asset;
  assert(entry.transfer == nullptr && (&version == entry.live || &version == entry.next));
  assert(plan.count > 0 && plan.count != version.data.count && transfers_.Spare() > 0);
  Transfer& transfer = *transfers_.Add();
  transfer.listing = version.listing;
  transfer.version = &version;
  transfer.pool = entry.pool;
  transfer.previous = version.data.Upload();
  transfer.kept = std::min(version.data.count, plan.count);
  transfer.target = {version.data.slices, plan.count};
  for (std::uint32_t i = transfer.kept; i < plan.count; ++i)
    transfer.target.slices[i] =
        &memory_.Reserve(*entry.pool, {asset.SizeOfFirst(i + 1).bytes - asset.SizeOfFirst(i).bytes});
  if (options_.uploader != nullptr) transfer.target.upload = &memory_.Reserve(*entry.pool, {});
  memory_.MarkLeaving(version.data, transfer.kept);
  transfer.unclaimed = transfer.Begin();
  transfer.unfinished = transfer.End() - transfer.Begin();

  in_flight_ += plan.NewBytes();
  ++entry.pool->transfers;
  ++with_workers_;
  entry.transfer = &transfer;
  outgoing_.transfers.PushBack(transfer);
  graph_.Requeue(entry);
}

void Streamer::Finish(Transfer& transfer) {
  Version* version = transfer.version;
  assert(transfer.unfinished == 0 && "the workers still have this transfer");
  assert(version == nullptr || version->entry->transfer == &transfer);
  if (version == nullptr) {
    memory_.Retire(transfer.target, transfer.kept, std::nullopt);
    memory_.Retire(transfer.inherited, 0, memory_.CurrentFrame());
  } else if (transfer.error) {
    AssetEntry& entry = *version->entry;
    entry.transfer = nullptr;
    memory_.Retire(transfer.target, transfer.kept, std::nullopt);
    memory_.UnmarkLeaving(version->data);
    // If a cook has replaced what it was reading, this begins the new version, and nothing has failed.
    graph_.AdoptLayers();
    graph_.Compare(entry);
    if (entry.Newest() != nullptr && entry.Newest()->listing.asset.output == transfer.listing.asset.output)
      graph_.Fail(entry, {Fault::Cause::kError, entry.id, transfer.error});
    graph_.Requeue(entry);
  } else {
    version->entry->transfer = nullptr;
    memory_.Retire(std::exchange(version->data, transfer.target), transfer.kept, memory_.CurrentFrame());
    graph_.TakeData(*version);
  }
  in_flight_ -= {transfer.End() - transfer.Begin()};
  --transfer.pool->transfers;
  transfers_.Remove(transfer);
}

bool Streamer::Upload(Lock& lock, ByteSize budget, Clock::time_point deadline) {
  assert(lock.mutex()->IsHeld());
  assert(set_aside_count_ == 0 && "EndAdmitting must come before the lock is released");
  if (uploading_.IsEmpty() || std::exchange(is_in_uploader_, true)) return false;
  bool finished_any = false;
  for (Transfer* transfer = uploading_.First(); transfer != nullptr;) {
    Result<UploadProgress> progress = UploadProgress{.is_done = true};
    if (!transfer->is_abandoned) {
      lock.unlock();
      progress = options_.uploader->Upload(transfer->target.Upload(), budget);
      if (!progress) Abandon(*transfer, nullptr, progress.GetError());
      lock.lock();
    }
    if (progress) budget -= std::min(budget, progress->sent);
    Transfer& done = *std::exchange(transfer, TransferList::Next(*transfer));
    if (!progress || progress->is_done) {
      uploading_.Remove(done);
      Finish(done);
      finished_any = true;
    }
    if (Clock::now() >= deadline) break;
  }
  is_in_uploader_ = false;
  return finished_any;
}

void Streamer::FinishCancelledUploads() {
  for (Transfer* transfer = is_in_uploader_ ? nullptr : uploading_.First(); transfer != nullptr;) {
    Transfer& each = *std::exchange(transfer, TransferList::Next(*transfer));
    if (each.version != nullptr) continue;
    uploading_.Remove(each);
    Finish(each);
  }
}

bool Streamer::HasCancelledTransfers() const {
  for (std::uint32_t index = 0; index < transfers_.Reach(); ++index) {
    if (const Transfer* transfer = transfers_.At(index); transfer != nullptr && transfer->version == nullptr)
      return true;
  }
  return false;
}

bool Streamer::CanUpdateHelp() const {
  return memory_.IsWaitingForFrames() || graph_.HasSwaps() ||
         std::ranges::any_of(memory_.Pools(), [](const Pool& pool) {
           const auto* first = pool.waiting.Top();
           if (first == nullptr || first->rank.tier == static_cast<int>(TransferKind::kDetail)) return false;
           const ByteSize wanted = pool.Staying() + PlanTransfer(*first->member).value().NewBytes();
           return pool.victims.Top() != nullptr &&
                  CanFree(pool, {wanted.bytes - std::min(wanted, pool.usage.budget).bytes}, std::nullopt);
         });
}

bool Streamer::DestroyOneUpload(Lock& lock) {
  assert(lock.mutex()->IsHeld());
  assert(set_aside_count_ == 0 && "EndAdmitting must come before the lock is released");
  Block* block = memory_.UploadsToDestroy().First();
  if (block == nullptr || std::exchange(is_in_uploader_, true)) return false;
  lock.unlock();
  options_.uploader->Destroy(block->upload);
  lock.lock();
  memory_.UploadsToDestroy().Remove(*block);
  memory_.Forget(*block);
  is_in_uploader_ = false;
  return true;
}

}  // namespace galley::runtime
