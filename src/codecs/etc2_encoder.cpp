// ETC2 colour, with one block in each lane.
//
// Every block is fitted as a plane and as two halves. Few blocks gain from the T and H modes, so those have
// two queues to pass. A block whose error is still large waits to be split into two clusters. If a mode is
// then predicted to beat that error, the block waits again to be fitted in it.
#include <cassert>
#include <cstring>

#include "codecs/block_strip.h"
#include "codecs/dispatch.h"
#include "codecs/etc2_effort.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/etc2_encoder.cpp"
#include <hwy/foreach_target.h>

#include "codecs/block_queue-inl.h"
#include "codecs/etc2_clusters-inl.h"
#include "codecs/etc2_halves-inl.h"
#include "codecs/etc2_plane-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {
namespace etc2 {
namespace {

class StripEncoder {
 public:
  StripEncoder(const BlockStrip& strip, const Etc2Effort& effort, BlockHalves out)
      : strip_(strip), effort_(effort), out_(out) {
    assert(strip.count <= kMaxStripBlocks && 3 * effort.cuts.size() < 1U << kTrialBits);
  }

  void Encode() {
    for (std::size_t first = 0; first < strip_.count; first += kLanes) EncodeVector(first);
    if (!unsplit_.IsEmpty()) SplitQueued();
    for (const ClusterMode mode : {ClusterMode::kT, ClusterMode::kH}) {
      if (!QueueOf(mode).IsEmpty()) FitQueued(mode);
    }
  }

 private:
  /// A score is an error, then the number of the trial that gave it. No two of a block's scores tie, so the
  /// order in which queues are emptied cannot matter.
  static constexpr int kTrialBits = 8;

  BlockQueue& QueueOf(ClusterMode mode) { return unfitted_[static_cast<std::size_t>(mode)]; }

  /// Writes a plane or two halves for each block, and queues the blocks that those leave much error in.
  HWY_NOINLINE void EncodeVector(std::size_t first) {
    const Blocks blocks = LoadBlocks(strip_, first);
    Pixels pixels;
    Unpack(blocks, pixels);
    Candidate best = FitPlane(pixels);
    if (!hn::AllTrue(kFloats, best.error == Splat(0))) TryHalves(pixels, effort_, best);
    StoreHalves(SwapBytes(best.high), SwapBytes(best.low), strip_, first, out_);

    const Mask wanting = hn::And(hn::FirstN(kFloats, HWY_MIN(kLanes, strip_.count - first)),
                                 best.error > Splat(effort_.floor));
    if (hn::AllFalse(kFloats, wanting)) return;
    hn::Store(hn::ShiftLeft<kTrialBits>(ToWords(best.error)), kWords, &scores_[first]);
    unsplit_.Push(wanting, blocks, hn::Iota(kWords, static_cast<std::uint32_t>(first)), ToWords(best.error));
    if (unsplit_.IsFull()) SplitQueued();
  }

  HWY_NOINLINE void SplitQueued() {
    Batch batch;
    const Mask live = unsplit_.Pop(batch);
    Pixels pixels;
    Unpack(batch.blocks, pixels);
    const Covariance<3> covariance = Center(SumMoments<3>(pixels.values, nullptr));
    std::uint32_t trial = 0;
    for (const Etc2Cut& cut : effort_.cuts) {
      const Words second = Split(pixels, covariance, cut.light_weight, cut.balance);
      const Forecast forecast = Predict(pixels, Gather(pixels, second));
      const Floats least = hn::Min(hn::Min(forecast.t[0], forecast.t[1]), forecast.h);
      // Rounding can leave a prediction below zero, which `slack` would lower further.
      const Floats limit = hn::Min(hn::Max(least, least * Splat(effort_.slack)),
                                   ToFloats(batch.notes) * Splat(effort_.promise));
      const auto nominate = [&](ClusterMode mode, Floats predicted, Words places) {
        Nominate(mode, hn::And(live, predicted <= limit), batch, places | SplatWord(++trial << 16U));
      };
      nominate(ClusterMode::kT, forecast.t[0], second);
      nominate(ClusterMode::kT, forecast.t[1], second ^ SplatWord(0xffff));
      nominate(ClusterMode::kH, forecast.h, second);
    }
  }

  HWY_NOINLINE void Nominate(ClusterMode mode, Mask chosen, const Batch& batch, Words notes) {
    if (hn::AllFalse(kFloats, chosen)) return;
    QueueOf(mode).Push(chosen, batch.blocks, batch.numbers, notes);
    if (QueueOf(mode).IsFull()) FitQueued(mode);
  }

  /// Fits a vector of blocks in one mode, and writes those that beat what they had.
  HWY_NOINLINE void FitQueued(ClusterMode mode) {
    Batch batch;
    const Mask live = QueueOf(mode).Pop(batch);
    Pixels pixels;
    Unpack(batch.blocks, pixels);
    const Candidate fitted =
        FitClusters(mode, pixels, batch.notes & SplatWord(0xffff), effort_.cluster_rounds);

    HWY_ALIGN std::uint32_t words[2 * kLanes];
    HWY_ALIGN std::uint32_t scores[kLanes];
    HWY_ALIGN std::uint32_t numbers[kLanes];
    hn::StoreInterleaved2(SwapBytes(fitted.high), SwapBytes(fitted.low), kWords, words);
    hn::Store(hn::ShiftLeft<kTrialBits>(ToWords(fitted.error)) | hn::ShiftRight<16>(batch.notes), kWords,
              scores);
    hn::Store(batch.numbers, kWords, numbers);
    for (std::size_t lane = 0, count = hn::CountTrue(kFloats, live); lane < count; ++lane) {
      if (scores[lane] >= scores_[numbers[lane]]) continue;
      scores_[numbers[lane]] = scores[lane];
      std::memcpy(out_.first + numbers[lane] * out_.stride, &words[2 * lane], 8);
    }
  }

  HWY_ALIGN std::uint32_t scores_[kMaxStripBlocks];  ///< Set only for blocks that have been queued.
  BlockQueue unsplit_;                               ///< Its notes are the errors to beat.
  BlockQueue
      unfitted_[2];  ///< One for each mode. A note is a trial's number, above the second cluster's places.
  const BlockStrip& strip_;
  const Etc2Effort& effort_;
  BlockHalves out_;
};

}  // namespace
}  // namespace etc2

namespace {

void EncodeEtc2(const BlockStrip& strip, const Etc2Effort& effort, BlockHalves out) {
  etc2::StripEncoder(strip, effort, out).Encode();
}

}  // namespace
}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {

void EncodeEtc2Strip(const BlockStrip& strip, Quality quality, BlockHalves out) {
  GALLEY_DISPATCH(EncodeEtc2)(strip, Etc2EffortFor(quality), out);
}

}  // namespace galley
#endif
