// BC7, with one block in each lane.
//
// A strip is crossed once for each number of subsets. A pass predicts the error of each mode, rotation and
// partition, and queues a block for those that may beat what it has. A queue is fitted when it fills a
// vector, so a hard block costs its neighbours nothing.
#include <cassert>
#include <cstring>

#include "codecs/block_strip.h"
#include "codecs/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/bc7_encoder.cpp"
#include <hwy/foreach_target.h>

#include "codecs/bc7_modes-inl.h"
#include "codecs/bc7_partitions-inl.h"
#include "codecs/block_queue-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {
namespace {

class StripEncoder {
 public:
  /// If `out` has room for it, the best block of each `Bc7Family` is kept, and not only the best of all.
  StripEncoder(const BlockStrip& strip, const Bc7Effort& effort, std::span<std::uint8_t> out)
      : strip_(strip), effort_(effort), out_(out), keeps_families_(out.size() > 16 * strip.count) {}

  void TryOneSubset() {
    const PassEffort& pass = effort_.passes[0];
    for (std::size_t first = 0; first < strip_.count; first += kLanes) {
      const Batch batch = {LoadBlocks(strip_, first), Numbers(first), SplatWord(0)};
      for (std::size_t family = 0; family < (keeps_families_ ? kBc7FamilyCount : 1); ++family)
        hn::Store(SplatWord(~0U), kWords, &scores_[family][first]);
      const Mask solid = hn::And(Present(first), IsSolid(batch.blocks));
      if (!hn::AllFalse(kFloats, solid))
        Keep(Bc7Family::kOneLine, solid, EncodeSolid(batch.blocks.pixels[0]), batch.numbers, SplatWord(0));
      const Mask live = hn::AndNot(solid, Present(first));
      if (hn::AllFalse(kFloats, live)) continue;

      Ranking rankings[4] = {Ranking(pass.ranks), Ranking(pass.ranks), Ranking(pass.ranks),
                             Ranking(pass.ranks)};
      const Mask opaque = IsOpaque(batch.blocks);
      PredictOneSubset(batch.blocks, opaque, rankings);
      Floats least = Splat(kNever);
      for (const Ranking& ranking : rankings) least = hn::Min(least, ranking.Error(0));
      // Rounding can leave a prediction below zero, and every block needs at least one fit.
      const Floats limit = hn::Max(least, least * Splat(pass.slack));
      const Floats line_limit = keeps_families_ ? Splat(kNever) : limit;
      Nominate(Bc7Shape::kMode6Opaque, batch, hn::And(opaque, live), rankings[0], 1, line_limit);
      Nominate(Bc7Shape::kMode6, batch, hn::AndNot(opaque, live), rankings[0], 1, line_limit);
      for (int shape = 1; shape < 4; ++shape) {
        Nominate(static_cast<Bc7Shape>(shape), batch, live, rankings[shape], pass.ranks, limit);
      }
    }
    FitAllQueued();
  }

  template <int Subsets>
  void TrySubsets() {
    const PassEffort& pass = effort_.passes[Subsets - 1];
    if (pass.ranks == 0) return;
    for (std::size_t first = 0; first < strip_.count; first += kLanes) {
      Words score = hn::Load(kWords, &scores_[0][first]);
      for (std::size_t family = 1; keeps_families_ && family < kBc7FamilyCount; ++family)
        score = hn::Min(score, hn::Load(kWords, &scores_[family][first]));
      const Words errors = hn::ShiftRight<kTieBits>(score);
      Mask wanting = hn::And(Present(first), ToFloats(errors) > Splat(pass.floor));
      if (hn::AllFalse(kFloats, wanting)) continue;
      const Blocks blocks = LoadBlocks(strip_, first);
      if (Subsets == 3) wanting = hn::And(wanting, IsOpaque(blocks));
      unranked_.Push(wanting, blocks, Numbers(first), errors);
      if (unranked_.IsFull()) RankQueued<Subsets>(pass);
    }
    if (!unranked_.IsEmpty()) RankQueued<Subsets>(pass);
    FitAllQueued();
  }

 private:
  /// A score is an error, then a shape and a variant. No two candidates tie, so their order cannot matter.
  static constexpr int kTieBits = 10;

  /// Keeps the best candidate within a limit that has had its noise added and taken away again.
  static constexpr float kRoom = 0.5F;

  static Words Numbers(std::size_t first) { return hn::Iota(kWords, static_cast<std::uint32_t>(first)); }
  Mask Present(std::size_t first) const { return hn::FirstN(kFloats, HWY_MIN(kLanes, strip_.count - first)); }

  template <int Subsets>
  void RankQueued(const PassEffort& pass) {
    Batch batch;
    const Mask live = unranked_.Pop(batch);
    Ranking fine(pass.ranks);
    Ranking coarse(pass.ranks);
    Planes planes;
    Unpack(batch.blocks, planes);
    RankPartitions<Subsets>(planes, fine, coarse);

    const Mask opaque = IsOpaque(batch.blocks);
    const Floats fine_noise = Splat(Subsets == 2 ? 3 * EndpointNoise(6, true) : 3 * EndpointNoise(4, true));
    const Floats coarse_noise =
        Select(opaque, Splat(Subsets == 2 ? 3 * EndpointNoise(7, true) : 3 * EndpointNoise(5)),
               Splat(4 * EndpointNoise(5, true)));
    Floats least = coarse.Error(0) + coarse_noise;
    least = Select(opaque, hn::Min(least, fine.Error(0) + fine_noise), least);
    const Floats limit =
        hn::Min(least * Splat(pass.slack) + Splat(kRoom), ToFloats(batch.notes) * Splat(pass.promise));
    const Mask live_opaque = hn::And(live, opaque);
    Nominate(Subsets == 2 ? Bc7Shape::kMode1 : Bc7Shape::kMode0, batch, live_opaque, fine, pass.ranks,
             limit - fine_noise);
    Nominate(Subsets == 2 ? Bc7Shape::kMode3 : Bc7Shape::kMode2, batch, live_opaque, coarse, pass.ranks,
             limit - coarse_noise);
    Nominate(Bc7Shape::kMode7, batch, hn::AndNot(opaque, live), coarse, pass.ranks, limit - coarse_noise);
  }

  /// Queues the variants that are predicted to come within `limit`.
  void Nominate(Bc7Shape shape, const Batch& batch, Mask live, const Ranking& ranking, int ranks,
                Floats limit) {
    BlockQueue& queue = queues_[static_cast<int>(shape)];
    for (int rank = 0; rank < ranks; ++rank) {
      const Mask chosen = hn::And(live, ranking.Error(rank) <= limit);
      if (hn::AllFalse(kFloats, chosen)) return;
      queue.Push(chosen, batch.blocks, batch.numbers, ranking.Variant(rank));
      if (queue.IsFull()) FitQueued(shape);
    }
  }

  HWY_NOINLINE void FitQueued(Bc7Shape shape) {
    Batch batch;
    const Mask live = queues_[static_cast<int>(shape)].Pop(batch);
    const Words tie = batch.notes | SplatWord(static_cast<std::uint32_t>(shape) << 6U);
    Keep(FamilyOf(shape), live, EncodeShape(shape, batch.blocks, batch.notes, effort_.fit), batch.numbers,
         tie);
  }

  void FitAllQueued() {
    for (int shape = 0; shape < kBc7ShapeCount; ++shape) {
      if (!queues_[shape].IsEmpty()) FitQueued(static_cast<Bc7Shape>(shape));
    }
  }

  /// Writes out each live lane that beats its block's best so far.
  void Keep(Bc7Family family, Mask live, const Encoded& encoded, Words numbers, Words tie) {
    const std::size_t kept = keeps_families_ ? static_cast<std::size_t>(family) : 0;
    std::uint8_t* const out = &out_[16 * kept * strip_.count];
    HWY_ALIGN std::uint32_t words[4 * kLanes];
    HWY_ALIGN std::uint32_t scores[kLanes];
    HWY_ALIGN std::uint32_t places[kLanes];
    encoded.bits.Store(words);
    hn::Store(Select(live, hn::ShiftLeft<kTieBits>(ToWords(encoded.error)) | tie, SplatWord(~0U)), kWords,
              scores);
    hn::Store(Select(live, numbers, SplatWord(0)), kWords, places);
    // Which lanes win is as good as random, so losers are written aside rather than skipped by a branch.
    std::uint8_t discarded[16];
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      std::uint32_t& best = scores_[kept][places[lane]];
      std::uint8_t* const targets[2] = {discarded, out + 16 * std::size_t{places[lane]}};
      std::memcpy(targets[scores[lane] < best ? 1 : 0], &words[4 * lane], 16);
      best = HWY_MIN(best, scores[lane]);
    }
  }

  HWY_ALIGN std::uint32_t scores_[kBc7FamilyCount][kMaxStripBlocks];
  BlockQueue unranked_;                ///< Its notes are the errors to beat.
  BlockQueue queues_[kBc7ShapeCount];  ///< Their notes are variants.
  const BlockStrip& strip_;
  Bc7Effort effort_;
  std::span<std::uint8_t> out_;
  bool keeps_families_;
};

void EncodeBc7(const BlockStrip& strip, const Bc7Effort& effort, std::span<std::uint8_t> out) {
  StripEncoder encoder(strip, effort, out);
  encoder.TryOneSubset();
  encoder.TrySubsets<2>();
  encoder.TrySubsets<3>();
}

}  // namespace
}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {

void EncodeBc7Strip(const BlockStrip& strip, Quality quality, std::span<std::uint8_t> out) {
  GALLEY_DISPATCH(EncodeBc7)(strip, EffortFor(quality), out);
}

void EncodeBc7Families(const BlockStrip& strip, Quality quality, std::span<std::uint8_t> out) {
  assert(out.size() == kBc7FamilyCount * 16 * strip.count);
  std::ranges::fill(out, 0);
  GALLEY_DISPATCH(EncodeBc7)(strip, EffortFor(quality), out);
}

}  // namespace galley
#endif
