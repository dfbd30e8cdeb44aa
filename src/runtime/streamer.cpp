#include "runtime/streamer.h"

namespace galley::runtime {
namespace {

/// What has been sent keeps its order, so more in flight would make a change of priority slow to tell.
constexpr std::size_t kMostSteps = 1024;
constexpr std::uint64_t kFramesOfReadsInFlight = 2;

}  // namespace

Streamer::Streamer(const RuntimeOptions& options, Graph& graph, Memory& memory, Loader& loader)
    : options_(options),
      graph_(graph),
      memory_(memory),
      loader_(loader),
      steps_(*options.allocator, kMostSteps) {}

void Streamer::BeginFrame() {
  begun_ -= std::min(begun_, options_.frame_bytes);
}

void Streamer::Exchange(Patience patience) {
  with_workers_ += memory_.TakeSlicesToFree(outgoing_.blocks);
  loader_.Exchange(outgoing_, incoming_, patience);
}

bool Streamer::ReceiveOne() {
  if (Block* block = incoming_.blocks.PopFront()) {
    --with_workers_;
    memory_.Forget(*block);
    return true;
  }
  Step* step = incoming_.steps.PopFront();
  if (step == nullptr) return false;
  --with_workers_;
  if (!step->is_abandoned && step->target.Upload() != UploadId::kNone) {
    uploading_.PushBack(*step);
  } else {
    Finish(*step);
  }
  return true;
}

bool Streamer::AdmitOne(Turn turn) {
  if (steps_.Spare() == 0 || memory_.SpareBlocks() <= kMaxSlices) return false;
  std::deque<Pool>& pools = memory_.Pools();
  for (std::size_t tried = 0; tried < pools.size(); ++tried) {
    if (Admit(pools[next_pool_++ % pools.size()], turn)) {
      ++pieces_admitted_;
      return true;
    }
  }
  return false;
}

bool Streamer::Admit(Pool& pool, Turn turn) {
  // Required assets have eaten into the margin.
  if (turn == Turn::kUpdate && pool.Staying() > pool.SoftLimit() && graph_.IsSettled() &&
      FreeSome(pool, Demand::kUrgent, turn))
    return true;
  if (pool.waiting.Top() == nullptr) return false;
  Slot& slot = *pool.waiting.Top()->member;
  const StepPlan plan = PlanStep(slot).value();
  if (plan.kind == StepKind::kDetail && (turn == Turn::kWait || memory_.IsCrowded())) return false;
  if (plan.kind == StepKind::kShed && !graph_.IsSettled()) return false;
  if (plan.kind != StepKind::kShed) {
    if (in_flight_.bytes / kFramesOfReadsInFlight >= options_.frame_bytes.bytes) return false;
    if (turn == Turn::kUpdate && begun_.bytes > 0 && begun_ + plan.NewBytes() > options_.frame_bytes)
      return false;
    const Space room = MakeRoom(pool, plan, turn);
    if (room == Space::kComing) return turn == Turn::kUpdate && SetAside(slot, plan.NewBytes());
    if (room == Space::kNone)
      return (pool.promised.bytes == 0 && GiveUp(slot, plan)) ||
             (turn == Turn::kUpdate && SetAside(slot, {}));
    if (room != Space::kEnough) return room == Space::kMadeSome;
    if (turn == Turn::kUpdate) begun_ += plan.NewBytes();
  }
  Start(plan);
  return true;
}

Streamer::Space Streamer::MakeRoom(Pool& pool, const StepPlan& plan, Turn turn) {
  const bool is_required = plan.kind == StepKind::kRequired;
  const ByteSize limit = is_required ? pool.usage.budget : pool.SoftLimit();
  const ByteSize needed = pool.promised + plan.NewBytes();
  if (pool.usage.used + needed <= limit) return Space::kEnough;
  if (!graph_.IsSettled()) return Space::kUndecided;
  if (pool.Staying() + needed <= limit) return Space::kComing;
  if (plan.version->listing.asset.SizeOfFirst(plan.count) > limit) return Space::kNone;

  float worth = plan.rank.value;
  if (plan.kind == StepKind::kOptional) worth /= static_cast<float>(plan.NewBytes().bytes);
  const std::optional<float> limit_of_worth = is_required ? std::nullopt : std::optional(worth);
  const bool can_free = CanFree(pool, {(pool.Staying() + needed).bytes - limit.bytes}, limit_of_worth);
  if ((can_free || !pool.idle.IsEmpty()) && FreeSome(pool, limit_of_worth, turn)) return Space::kMadeSome;
  // An asset cannot give way during a step of its own.
  return can_free || (pool.steps > 0 && plan.kind != StepKind::kDetail) ? Space::kUndecided : Space::kNone;
}

bool Streamer::FreeSome(Pool& pool, std::optional<float> worth, Turn turn) {
  if (!pool.idle.IsEmpty()) {
    graph_.Evict(*pool.idle.First());
    return true;
  }
  // A frame that is under way must not lose what it has seen.
  const auto* victim = pool.victims.Top();
  if (victim == nullptr || turn == Turn::kWait) return false;
  const bool is_detail = victim->rank.tier == static_cast<int>(Sacrifice::kDetail);
  if (!GivesWay(victim->rank, worth)) return false;
  Version* live = victim->member->live;
  is_detail ? Start({StepKind::kShed, live, live->data.count - 1}) : graph_.Evict(*victim->member);
  return true;
}

bool Streamer::SetAside(Slot& slot, ByteSize size) {
  if (set_aside_count_ == set_aside_.size()) return false;
  set_aside_[set_aside_count_++] = &slot;
  slot.pool->waiting.Remove(slot);
  slot.pool->promised += size;
  return true;
}

bool Streamer::EndAdmitting() {
  const bool did_more = std::exchange(pieces_admitted_, 0) > set_aside_count_;
  for (Slot* slot : std::span(set_aside_).first(std::exchange(set_aside_count_, 0))) {
    slot->pool->promised = {};
    graph_.Requeue(*slot);
  }
  return did_more;
}

bool Streamer::GiveUp(Slot& slot, StepPlan plan) {
  const Pool& pool = *slot.pool;
  const bool is_reload = slot.live != nullptr && plan.version == slot.next;
  if (plan.kind == StepKind::kDetail) return false;
  if (is_reload && !slot.demand.is_whole) {
    // There is no room for both versions in full, so the new one starts coarse.
    plan.count = 1;
    if (pool.usage.used + plan.NewBytes() <= pool.usage.budget) {
      Start(plan);
      return true;
    }
  }
  const bool is_too_big = plan.version->listing.asset.SizeOfFirst(plan.count) > pool.usage.budget;
  if (is_reload && !is_too_big && pool.leaving.bytes > 0) return false;
  if (!is_reload && !is_too_big && plan.kind == StepKind::kRequired) return false;
  graph_.Fail(slot, {is_reload                          ? Fault::Cause::kNoRoomToReload
                     : plan.kind == StepKind::kOptional ? Fault::Cause::kSkipped
                                                        : Fault::Cause::kTooBig,
                     slot.id});
  return true;
}

void Streamer::Start(const StepPlan& plan) {
  Version& version = *plan.version;
  Slot& slot = *version.slot;
  const ManifestAsset& asset = version.listing.asset;
  Step& step = *steps_.Add();
  step.listing = version.listing;
  step.version = &version;
  step.pool = slot.pool;
  step.previous = version.data.Upload();
  step.kept = std::min(version.data.count, plan.count);
  step.target = {version.data.slices, plan.count};
  for (std::uint32_t i = step.kept; i < plan.count; ++i)
    step.target.slices[i] =
        &memory_.Reserve(*slot.pool, {asset.SizeOfFirst(i + 1).bytes - asset.SizeOfFirst(i).bytes});
  if (options_.uploader != nullptr) step.target.upload = &memory_.Reserve(*slot.pool, {});
  memory_.Condemn(version.data, step.kept);
  step.unclaimed = step.Begin();
  step.unfinished = step.End() - step.Begin();

  in_flight_ += plan.NewBytes();
  ++slot.pool->steps;
  ++with_workers_;
  slot.step = &step;
  outgoing_.steps.PushBack(step);
  graph_.Requeue(slot);
}

void Streamer::Finish(Step& step) {
  Version* version = step.version;
  if (version == nullptr) {
    memory_.Retire(step.target, step.kept, std::nullopt);
    memory_.Retire(step.inherited, 0, memory_.CurrentFrame());
  } else if (step.error) {
    Slot& slot = *version->slot;
    slot.step = nullptr;
    memory_.Retire(step.target, step.kept, std::nullopt);
    memory_.Pardon(version->data);
    // If a cook has replaced what it was reading, this begins the new version, and nothing has failed.
    graph_.AdoptLayers();
    graph_.Compare(slot);
    if (slot.Newest() != nullptr && slot.Newest()->listing.asset.output == step.listing.asset.output)
      graph_.Fail(slot, {Fault::Cause::kError, slot.id, step.error});
    graph_.Requeue(slot);
  } else {
    version->slot->step = nullptr;
    memory_.Retire(std::exchange(version->data, step.target), step.kept, memory_.CurrentFrame());
    graph_.TakeData(*version);
  }
  in_flight_ -= {step.End() - step.Begin()};
  --step.pool->steps;
  steps_.Remove(step);
}

bool Streamer::Upload(Lock& lock, ByteSize budget, Clock::time_point deadline) {
  if (uploading_.IsEmpty() || std::exchange(is_in_uploader_, true)) return false;
  bool finished_any = false;
  for (Step* step = uploading_.First(); step != nullptr;) {
    Result<UploadProgress> progress = UploadProgress{.is_done = true};
    if (!step->is_abandoned) {
      lock.unlock();
      progress = options_.uploader->Upload(step->target.Upload(), budget);
      if (!progress) Abandon(*step, nullptr, progress.GetError());
      lock.lock();
    }
    if (progress) budget -= std::min(budget, progress->sent);
    Step& done = *std::exchange(step, StepList::Next(*step));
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
  for (Step* step = is_in_uploader_ ? nullptr : uploading_.First(); step != nullptr;) {
    Step& each = *std::exchange(step, StepList::Next(*step));
    if (each.version != nullptr) continue;
    uploading_.Remove(each);
    Finish(each);
  }
}

bool Streamer::HasCancelledSteps() const {
  for (std::uint32_t index = 0; index < steps_.Reach(); ++index) {
    if (const Step* step = steps_.At(index); step != nullptr && step->version == nullptr) return true;
  }
  return false;
}

bool Streamer::CanUpdateHelp() const {
  return memory_.IsWaitingForFrames() || graph_.HasSwaps() ||
         std::ranges::any_of(memory_.Pools(), [](const Pool& pool) {
           const auto* first = pool.waiting.Top();
           if (first == nullptr || first->rank.tier == static_cast<int>(StepKind::kDetail)) return false;
           const ByteSize wanted = pool.Staying() + PlanStep(*first->member).value().NewBytes();
           return pool.victims.Top() != nullptr &&
                  CanFree(pool, {wanted.bytes - std::min(wanted, pool.usage.budget).bytes}, std::nullopt);
         });
}

bool Streamer::DestroyOneUpload(Lock& lock) {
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
