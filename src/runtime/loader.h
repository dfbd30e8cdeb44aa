// The background threads, which read and decode transfers and free memory. Every method is safe on any
// thread.
#pragma once

#include <deque>

#include "galley/asset_manager.h"
#include "runtime/read_batch.h"

namespace galley::runtime {

/// The work that passes between the streamer and the loader, in either direction.
struct WorkLists {
  TransferList transfers;
  BlockList blocks;  ///< Blocks to free, or on the way back, blocks that have been freed.

  bool IsEmpty() const { return transfers.IsEmpty() && blocks.IsEmpty(); }
  void TakeAll(WorkLists& other) {
    transfers.TakeAll(other.transfers);
    blocks.TakeAll(other.blocks);
  }
};

/// Whether a call may wait for the loader's lock. Update must never wait.
enum class LockWait : std::uint8_t { kAllowed, kNever };

class Loader {
 public:
  /// `options.allocator` must be set.
  Loader(const RuntimeOptions& options, MountTable& mounts);
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  /// All work that was sent must have come back.
  ~Loader();

  /// Takes the work in `outgoing`, and adds finished work to `incoming`.
  ///
  /// With `LockWait::kNever`, it does nothing if a worker has the lock. With `LockWait::kAllowed`, it wakes
  /// no worker, because the caller is about to do the work itself. That caller must finish with
  /// LeaveToWorkers.
  void Exchange(WorkLists& outgoing, WorkLists& incoming, LockWait lock_wait);

  /// Does some of the work on this thread, or if there is none, waits a moment for some to be done.
  void HelpOrWait();
  void LeaveToWorkers();

 private:
  using Lock = std::unique_lock<std::mutex>;
  using BatchList = List<ReadBatch, &ReadBatch::link>;

  void Serve();
  bool FreeBlocks(Lock& lock);
  bool ReadSome(Lock& lock);
  bool DecodeSome(Lock& lock);
  void ClaimTransfers(std::vector<Claim>& claims);
  void Conclude(Transfer& transfer);
  static void DecodeJob(void* loader);

  const RuntimeOptions& options_;
  MountTable& mounts_;
  std::deque<ReadBatch> batches_;

  std::mutex mutex_;
  std::condition_variable work_came_;
  std::condition_variable work_done_;
  WorkLists to_do_;
  WorkLists done_;
  BatchList empty_batches_;
  BatchList read_batches_;
  unsigned jobs_out_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace galley::runtime
