#include "runtime/loader.h"

#include <cassert>

#include "platform/system.h"

namespace galley::runtime {
namespace {

/// So that the disk is kept busy while the game's jobs decode.
constexpr unsigned kBatchesForJobs = 8;
constexpr int kLockTries = 200;

}  // namespace

Loader::Loader(const RuntimeOptions& options, MountTable& mounts) : options_(options), mounts_(mounts) {
  assert(options.allocator != nullptr);
  const unsigned count = options.threads + 1 + (options.job_system != nullptr ? kBatchesForJobs : 0);
  for (unsigned i = 0; i < count; ++i)
    empty_batches_.PushBack(batches_.emplace_back(
        *options.allocator, options.use_io_uring ? ReadMethod::kAllAtOnce : ReadMethod::kOneByOne));
  for (unsigned i = 0; i < options.threads; ++i) threads_.emplace_back([this] { Serve(); });
}

Loader::~Loader() {
  Lock lock(mutex_);
  assert(to_do_.IsEmpty() && done_.IsEmpty() && read_batches_.IsEmpty());
  stopping_ = true;
  work_came_.notify_all();
  work_done_.wait(lock, [&] { return jobs_out_ == 0; });
  lock.unlock();
  for (std::thread& thread : threads_) thread.join();
}

void Loader::Exchange(WorkLists& outgoing, WorkLists& incoming, LockWait lock_wait) {
  Lock lock(mutex_, std::defer_lock);
  if (lock_wait == LockWait::kAllowed) lock.lock();
  for (int tries = 0; !lock.owns_lock() && !lock.try_lock(); ++tries) {
    if (tries == kLockTries) return;
  }
  const bool has_work = !outgoing.IsEmpty() && lock_wait == LockWait::kNever;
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
  assert(lock.owns_lock());
  if (to_do_.blocks.IsEmpty()) return false;
  BlockList blocks;
  blocks.TakeAll(to_do_.blocks);
  lock.unlock();
  for (const Block& block : blocks) {
    if (block.owned != nullptr) options_.allocator->Free(block.owned, block.size.bytes);
    if (block.owned == nullptr && block.bytes != nullptr) PageOut(block.View());
  }
  // These blocks may have been the last of a pak that was unmounted.
  mounts_.ForgetUnused();
  lock.lock();
  done_.blocks.TakeAll(blocks);
  work_done_.notify_all();
  return true;
}

void Loader::ClaimTransfers(std::vector<Claim>& claims) {
  claims.clear();
  for (std::uint64_t room = ReadBatch::kMostBytes;
       room > 0 && claims.size() < ReadBatch::kMostClaims && !to_do_.transfers.IsEmpty();) {
    Transfer& transfer = *to_do_.transfers.First();
    const std::uint64_t size = transfer.End() - transfer.unclaimed;
    const std::uint64_t taken = transfer.is_abandoned ? size : std::min(size, room);
    claims.push_back({&transfer, transfer.unclaimed, transfer.unclaimed + taken});
    transfer.unclaimed += taken;
    room -= std::min(taken, room);
    if (taken == size) to_do_.transfers.Remove(transfer);
  }
}

bool Loader::ReadSome(Lock& lock) {
  assert(lock.owns_lock());
  if (to_do_.transfers.IsEmpty() || empty_batches_.IsEmpty()) return false;
  ReadBatch& batch = *empty_batches_.PopFront();
  ClaimTransfers(batch.Claims());
  const bool has_more = !to_do_.transfers.IsEmpty();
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
  assert(lock.owns_lock());
  ReadBatch* batch = read_batches_.PopFront();
  if (batch == nullptr) return false;
  lock.unlock();
  batch->Decode();
  TransferList finished;
  for (const auto& [transfer, from, to] : batch->Claims()) {
    if (transfer->unfinished.fetch_sub(to - from) != to - from) continue;
    Conclude(*transfer);
    finished.PushBack(*transfer);
  }
  lock.lock();
  done_.transfers.TakeAll(finished);
  if (empty_batches_.IsEmpty()) work_came_.notify_one();
  empty_batches_.PushBack(*batch);
  work_done_.notify_all();
  return true;
}

void Loader::Conclude(Transfer& transfer) {
  assert(transfer.unfinished == 0);
  // A cook since the manifest was read may have replaced the file.
  if (transfer.error && !transfer.listing.layer->pak) mounts_.Refresh();
  if (transfer.is_abandoned || transfer.target.upload == nullptr) return;
  const ManifestAsset& asset = transfer.listing.asset;
  const Result<UploadId> upload = options_.uploader->Prepare(
      {asset.id, asset.name, asset.kind, transfer.target.Bytes(asset), transfer.previous});
  if (upload) {
    transfer.target.upload->upload = *upload;
  } else {
    Abandon(transfer, nullptr, upload.GetError());
  }
}

}  // namespace galley::runtime
