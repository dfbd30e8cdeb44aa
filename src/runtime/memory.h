// The pools' accounts, and the way out of memory: condemned, retired until its frames are done, then freed by
// a worker. A block counts against its pool from before it is allocated until after it is freed, so a budget
// is never passed.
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

  /// There must be a spare block.
  Block& Reserve(Pool& pool, ByteSize size);

  /// Each takes the slices from `first` on, and the upload. With no `last_use`, no frame has seen them.
  void Condemn(const Residency& data, std::uint32_t first);
  void Retire(const Residency& data, std::uint32_t first, std::optional<Frame> last_use);

  /// The step that was to shed some of it has failed.
  void Pardon(const Residency& data);

  Frame CurrentFrame() const { return frame_; }
  void NextFrame() { ++frame_; }

  /// No frame is in flight any more.
  void EndFrames() { frame_ += frames_in_flight_ + 1; }

  /// Moves one block whose frames are done to one of the next two lists. False if there is none.
  bool RipenOne();
  BlockList& UploadsToDestroy() { return uploads_to_destroy_; }

  /// Bytes outlast the uploads made of them, so this gives nothing while any of those is waiting.
  /// Returns how many it added.
  std::size_t TakeSlicesToFree(BlockList& blocks);

  /// Its memory has been freed, or its upload destroyed.
  void Forget(Block& block);

  /// Whether any block is between Retire and Forget.
  bool IsRetiring() const { return retiring_ > 0; }
  bool IsWaitingForFrames() const { return !retired_.IsEmpty(); }

 private:
  void Retire(Block& block, std::optional<Frame> last_use);
  void Ripen(Block& block);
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
