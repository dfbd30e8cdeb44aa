// The streamer decides which bytes to read next and what to give up to make room for them, and carries each
// read through to the GPU. Every method needs the core's lock.
//
// Its unit of work is a Transfer, which changes how many slices one asset has in memory. An asset has at most
// one transfer at a time. Each pool keeps its assets that need one in a heap called `waiting`, in the order
// that transfer_plan.h gives: first shedding, then the first slices of required assets, then those of
// optional ones, and last more detail, by priority for each byte. A transfer goes through these stages:
//
// 1. AdmitOne looks at the top of each pool's heap in turn. If the frame's budget for reads and the pool's
// budget for memory allow, Start reserves the blocks and queues the transfer.
//
// 2. Exchange hands it to the Loader, whose threads allocate, read, check and decode, and then call
// Uploader::Prepare.
//
// 3. ReceiveOne takes it back. If it has an upload, Upload sends part of that each frame until it is done.
//
// 4. Finish gives the new slices to the asset's Version, retires what they replace, and tells the Graph.
//
// When a pool is full, MakeRoom first evicts assets that nothing wants. Then it takes from the pool's heap of
// `victims`: the least valuable mip or level of detail, and, only for a required asset, a whole optional
// asset. Freed memory comes back only after the frames in flight. An asset that is waiting for it is set
// aside with that room promised to it, so that it does not hold up the assets behind it. EndAdmitting puts
// those back in the heap before the lock is released.
//
// The Graph cancels a transfer by detaching it from its version. Workers may still be writing its blocks, so
// it goes through the remaining stages with its work skipped, and Finish retires the blocks.
#pragma once

#include "runtime/core_mutex.h"
#include "runtime/graph.h"
#include "runtime/loader.h"
#include "runtime/transfer_plan.h"

namespace galley::runtime {

/// Who is driving the streamer: Update, which keeps to the frame's budgets, or a thread in Wait, which may
/// not take anything away from a frame that is under way.
enum class Caller : std::uint8_t { kUpdate, kWait };

class Streamer {
 public:
  Streamer(const RuntimeOptions& options, Graph& graph, Memory& memory, Loader& loader);

  void BeginFrame();

  /// Sends transfers and blocks to the workers, and takes those that have come back.
  void Exchange(LockWait lock_wait);

  /// Each of these does one small piece of work, and returns false if there was none to do.
  bool ReceiveOne();
  bool AdmitOne(Caller caller);

  /// Call this after the last AdmitOne, before the lock is released. Returns false if those calls did nothing
  /// but set assets aside.
  bool EndAdmitting();

  /// Call these only on the game's thread. They release `lock` around each call of the uploader.
  bool Upload(Lock& lock, ByteSize budget, Clock::time_point deadline);
  bool DestroyOneUpload(Lock& lock);
  void FinishCancelledUploads();

  /// Returns whether any work is still to come back from the loader.
  bool AreWorkersBusy() const { return with_workers_ > 0; }
  bool HasReceived() const { return !incoming_.IsEmpty(); }
  bool HasUploads() const { return !uploading_.IsEmpty() || !memory_.UploadsToDestroy().IsEmpty(); }
  bool HasTransfers() const { return transfers_.Count() > 0; }
  bool HasCancelledTransfers() const;

  /// Returns whether later calls of Update may make room that a waiting thread cannot.
  bool CanUpdateHelp() const;

 private:
  /// What MakeRoom found: there is enough, it freed some and should be asked again, enough is already being
  /// freed, it cannot tell yet, or none can be made.
  enum class RoomStatus : std::uint8_t { kEnough, kMadeSome, kComing, kUndecided, kNone };

  bool Admit(Pool& pool, Caller caller);
  RoomStatus MakeRoom(Pool& pool, const TransferPlan& plan, Caller caller);
  bool FreeSome(Pool& pool, std::optional<float> worth, Caller caller);
  bool SetAside(AssetEntry& entry, ByteSize size);
  bool GiveUp(AssetEntry& entry, TransferPlan plan);
  void Start(const TransferPlan& plan);
  void Finish(Transfer& transfer);

  const RuntimeOptions& options_;
  Graph& graph_;
  Memory& memory_;
  Loader& loader_;
  Table<Transfer> transfers_;

  WorkLists outgoing_;
  WorkLists incoming_;
  TransferList uploading_;

  /// The assets that are out of their pools' heaps until EndAdmitting. They are waiting for memory that is
  /// being freed, or no room can be made for them.
  std::array<AssetEntry*, 64> set_aside_{};
  std::size_t set_aside_count_ = 0;
  std::size_t pieces_admitted_ = 0;

  std::size_t with_workers_ = 0;
  std::size_t next_pool_ = 0;
  ByteSize in_flight_;
  ByteSize begun_;  ///< The bytes of reads begun in this frame, plus what earlier frames went over by.
  bool is_in_uploader_ = false;
};

}  // namespace galley::runtime
