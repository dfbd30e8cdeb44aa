#include "runtime/loader.h"

#include "platform/system.h"

namespace galley::runtime {
namespace {

/// So that the disk is kept busy while the game's jobs decode.
constexpr unsigned kBatchesForJobs = 8;
constexpr int kLockTries = 200;

}  // namespace

Loader::Loader(const RuntimeOptions& options, Library& library) : options_(options), library_(library) {
  const unsigned count = options.threads + 1 + (options.job_system != nullptr ? kBatchesForJobs : 0);
  for (unsigned i = 0; i < count; ++i)
    empty_batches_.PushBack(batches_.emplace_back(
        *options.allocator, options.use_io_uring ? ReadMethod::kAllAtOnce : ReadMethod::kOneByOne));
  for (unsigned i = 0; i < options.threads; ++i) threads_.emplace_back([this] { Serve(); });
}

Loader::~Loader() {
  Lock lock(mutex_);
  stopping_ = true;
  work_came_.notify_all();
  work_done_.wait(lock, [&] { return jobs_out_ == 0; });
  lock.unlock();
  for (std::thread& thread : threads_) thread.join();
}

void Loader::Exchange(Mail& outgoing, Mail& incoming, Patience patience) {
  Lock lock(mutex_, std::defer_lock);
  if (patience == Patience::kWaits) lock.lock();
  for (int tries = 0; !lock.owns_lock() && !lock.try_lock(); ++tries) {
    if (tries == kLockTries) return;
  }
  const bool has_work = !outgoing.IsEmpty() && patience == Patience::kNeverWaits;
  to_do_.TakeAll(outgoing);
  incoming.TakeAll(done_);
  lock.unlock();
  if (has_work) work_came_.notify_one();
}

void Loader::HelpOrWait() {
  Lock lock(mutex_);
  if (!done_.IsEmpty() || DecodeSome(lock) || FreeBlocks(lock) || ReadSome(lock)) return;
  work_done_.wait_for(lock, std::chrono::milliseconds(1));
}

void Loader::LeaveToWorkers() {
  const Lock lock(mutex_);
  if (!to_do_.IsEmpty()) work_came_.notify_one();
}

void Loader::Serve() {
  MakeThreadPatient();
  Lock lock(mutex_);
  while (!stopping_) {
    if (!FreeBlocks(lock) && !ReadSome(lock)) work_came_.wait(lock);
  }
}

bool Loader::FreeBlocks(Lock& lock) {
  if (to_do_.blocks.IsEmpty()) return false;
  BlockList blocks;
  blocks.TakeAll(to_do_.blocks);
  lock.unlock();
  for (const Block& block : blocks) {
    if (block.owned != nullptr) options_.allocator->Free(block.owned, block.size.bytes);
    if (block.owned == nullptr && block.bytes != nullptr) PageOut(block.View());
  }
  lock.lock();
  done_.blocks.TakeAll(blocks);
  work_done_.notify_all();
  return true;
}

void Loader::ClaimSteps(std::vector<Claim>& claims) {
  claims.clear();
  for (std::uint64_t room = ReadBatch::kMostBytes;
       room > 0 && claims.size() < ReadBatch::kMostClaims && !to_do_.steps.IsEmpty();) {
    Step& step = *to_do_.steps.First();
    const std::uint64_t size = step.End() - step.unclaimed;
    const std::uint64_t taken = step.is_abandoned ? size : std::min(size, room);
    claims.push_back({&step, step.unclaimed, step.unclaimed + taken});
    step.unclaimed += taken;
    room -= std::min(taken, room);
    if (taken == size) to_do_.steps.Remove(step);
  }
}

bool Loader::ReadSome(Lock& lock) {
  if (to_do_.steps.IsEmpty() || empty_batches_.IsEmpty()) return false;
  ReadBatch& batch = *empty_batches_.PopFront();
  ClaimSteps(batch.Claims());
  const bool has_more = !to_do_.steps.IsEmpty();
  lock.unlock();
  if (has_more) work_came_.notify_one();
  batch.Read();
  lock.lock();
  read_batches_.PushBack(batch);
  if (options_.job_system == nullptr) return DecodeSome(lock);
  ++jobs_out_;
  lock.unlock();
  options_.job_system->Submit(DecodeJob, this);
  lock.lock();
  return true;
}

void Loader::DecodeJob(void* loader) {
  Loader& self = *static_cast<Loader*>(loader);
  Lock lock(self.mutex_);
  self.DecodeSome(lock);
  --self.jobs_out_;
  self.work_done_.notify_all();
}

bool Loader::DecodeSome(Lock& lock) {
  ReadBatch* batch = read_batches_.PopFront();
  if (batch == nullptr) return false;
  lock.unlock();
  batch->Decode();
  StepList finished;
  for (const auto& [step, from, to] : batch->Claims()) {
    if (step->unfinished.fetch_sub(to - from) != to - from) continue;
    Conclude(*step);
    finished.PushBack(*step);
  }
  lock.lock();
  done_.steps.TakeAll(finished);
  if (empty_batches_.IsEmpty()) work_came_.notify_one();
  empty_batches_.PushBack(*batch);
  work_done_.notify_all();
  return true;
}

void Loader::Conclude(Step& step) {
  // A cook since the manifest was read may have replaced the file.
  if (step.error && !step.listing.layer->pak) library_.Refresh();
  if (step.is_abandoned || step.target.upload == nullptr) return;
  const ManifestAsset& asset = step.listing.asset;
  const Result<UploadId> upload =
      options_.uploader->Prepare({asset.id, asset.name, asset.kind, step.target.Bytes(asset), step.previous});
  if (upload) {
    step.target.upload->upload = *upload;
  } else {
    Abandon(step, nullptr, upload.GetError());
  }
}

}  // namespace galley::runtime
