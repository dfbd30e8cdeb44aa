// The workers: they read and decode steps, and free memory. Every method is safe on any thread.
#pragma once

#include <deque>

#include "galley/asset_manager.h"
#include "runtime/read_batch.h"

namespace galley::runtime {

struct Mail {
  StepList steps;
  BlockList blocks;  ///< To be freed; on the way back, freed.

  bool IsEmpty() const { return steps.IsEmpty() && blocks.IsEmpty(); }
  void TakeAll(Mail& other) {
    steps.TakeAll(other.steps);
    blocks.TakeAll(other.blocks);
  }
};

enum class Patience : std::uint8_t { kWaits, kNeverWaits };

class Loader {
 public:
  /// `options` has an allocator.
  Loader(const RuntimeOptions& options, Library& library);
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  /// All that was sent has come back.
  ~Loader();

  /// Takes `outgoing`, and adds what is done to `incoming`. Without patience, does nothing if a worker has
  /// the lock. With it, wakes no worker, since the caller is about to help; it must end with LeaveToWorkers.
  void Exchange(Mail& outgoing, Mail& incoming, Patience patience);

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
  void ClaimSteps(std::vector<Claim>& claims);
  void Conclude(Step& step);
  static void DecodeJob(void* loader);

  const RuntimeOptions& options_;
  Library& library_;
  std::deque<ReadBatch> batches_;

  std::mutex mutex_;
  std::condition_variable work_came_;
  std::condition_variable work_done_;
  Mail to_do_;
  Mail done_;
  BatchList empty_batches_;
  BatchList read_batches_;
  unsigned jobs_out_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace galley::runtime
