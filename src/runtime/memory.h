// Counts the memory of each pool, and sees blocks safely out of memory.
//
// A block leaves in three stages. It is marked as leaving as soon as the streamer decides to free it, so that
// others can plan on the room. It is retired once nothing new can see it, and then waits for the frames in
// flight. Last, a worker frees it. A block counts against its pool from before it is allocated until after it
// is freed, so a budget is never exceeded.
#pragma once

#include <deque>
#include <optional>

#include "runtime/records.h"

namespace galley::runtime {

class Memory {
 public:
  explicit Memory(const RuntimeOptions& options);

  std::deque<Pool>& Pools() { return pools_; }
  Pool& PoolOf(std::string_view kind);

  std::size_t SpareBlocks() const { return blocks_.Spare(); }
  bool IsCrowded() const { return blocks_.Spare() < blocks_.Capacity() / 4; }

  /// Counts a new block against the pool. The table must have a spare block, and the pool must have room.
  Block& Reserve(Pool& pool, ByteSize size);

  /// These act on the slices from `first` on, and Retire also on the upload. Give no `last_use` if no frame
  /// has seen them.
  void MarkLeaving(const Residency& data, std::uint32_t first);
  void Retire(const Residency& data, std::uint32_t first, std::optional<Frame> last_use);

  /// Undoes MarkLeaving, after the transfer that was to shed those slices has failed.
  void UnmarkLeaving(const Residency& data);

  Frame CurrentFrame() const { return frame_; }
  void NextFrame() { ++frame_; }

  /// Notes that no frame is in flight any more.
  void EndFrames() { frame_ += frames_in_flight_ + 1; }

  /// Queues one retired block whose frames are over, to be freed or destroyed. Returns false if there is
  /// none.
  bool QueueOneToFree();
  BlockList& UploadsToDestroy() { return uploads_to_destroy_; }

  /// Moves the slices that can be freed to `blocks`, and returns how many. Bytes must outlast the uploads
  /// that were made of them, so it gives none while any upload is waiting to be destroyed.
  std::size_t TakeSlicesToFree(BlockList& blocks);

  /// Removes a block from the accounts, once its memory has been freed or its upload destroyed.
  void Forget(Block& block);

  /// Whether any block is between Retire and Forget.
  bool IsRetiring() const { return retiring_ > 0; }
  bool IsWaitingForFrames() const { return !retired_.IsEmpty(); }

 private:
  void Retire(Block& block, std::optional<Frame> last_use);
  void QueueToFree(Block& block);
  bool IsOver(Frame frame) const { return frame_ > frame + frames_in_flight_; }

  std::deque<Pool> pools_;  ///< The last is for every kind that no other names.
  Table<Block> blocks_;
  std::uint32_t frames_in_flight_;
  Frame frame_ = 0;
  std::uint32_t retiring_ = 0;
  BlockList retired_;
  BlockList uploads_to_destroy_;
  BlockList slices_to_free_;
  std::size_t slices_to_free_count_ = 0;
};

}  // namespace galley::runtime
