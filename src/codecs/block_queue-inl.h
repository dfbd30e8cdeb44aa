// Collects like blocks from many vectors until they fill one, so that no lane waits on another's work.
#if defined(GALLEY_CODECS_BLOCK_QUEUE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_BLOCK_QUEUE_INL_H
#undef GALLEY_CODECS_BLOCK_QUEUE_INL_H
#else
#define GALLEY_CODECS_BLOCK_QUEUE_INL_H
#endif

#include "codecs/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

/// Blocks on their way to one kind of work.
struct Batch {
  Blocks blocks;
  Words numbers;  ///< Each block's place in its strip.
  Words notes;    ///< Whatever that work needs to know of each.
};

class BlockQueue {
 public:
  /// Adds the chosen lanes. The caller must Pop before the next Push if the queue is then full.
  HWY_INLINE void Push(Mask chosen, const Blocks& blocks, Words numbers, Words notes) {
    // A local, because any vector store might change a member for all that the compiler knows.
    const std::size_t at = count_;
    const auto mask = hn::RebindMask(kWords, chosen);
    // Below AVX-512 each Compress looks up a table, so it only finds the order that all the rows then share.
    const auto order = hn::IndicesFromVec(kWords, hn::Compress(hn::Iota(kWords, 0), mask));
    const auto add = [&](Words lanes, int row) {
      hn::StoreU(hn::TableLookupLanes(lanes, order), kWords, &rows_[row][at]);
    };
    for (int i = 0; i < 16; ++i) add(blocks.pixels[i], i);
    add(numbers, 16);
    add(notes, 17);
    count_ += hn::CountTrue(kWords, mask);
  }

  bool IsEmpty() const { return count_ == 0; }
  bool IsFull() const { return count_ >= kLanes; }

  /// Takes up to a vector of blocks and returns the lanes that hold one. The others hold zeros.
  HWY_INLINE Mask Pop(Batch& batch) {
    const std::size_t taken = HWY_MIN(count_, kLanes);
    const Mask live = hn::FirstN(kFloats, taken);
    for (int i = 0; i < 16; ++i)
      batch.blocks.pixels[i] = Select(live, hn::Load(kWords, rows_[i]), SplatWord(0));
    batch.numbers = Select(live, hn::Load(kWords, rows_[16]), SplatWord(0));
    batch.notes = Select(live, hn::Load(kWords, rows_[17]), SplatWord(0));
    count_ -= taken;
    if (count_ > 0) {
      for (auto& row : rows_) hn::Store(hn::Load(kWords, row + kLanes), kWords, row);
    }
    return live;
  }

 private:
  HWY_ALIGN std::uint32_t rows_[18][2 * kLanes];
  std::size_t count_ = 0;
};

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
