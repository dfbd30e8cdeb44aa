#include "codecs/astc/search.h"

#include <algorithm>
#include <vector>

#include "codecs/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/astc/search.cpp"
#include <hwy/foreach_target.h>

#include "codecs/astc/candidates-inl.h"
#include "codecs/astc/predict-inl.h"
#include "codecs/astc/variants-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::astc {
namespace {

/// A block with one variant of a layout.
struct Variant {
  std::uint32_t block;
  std::uint32_t variant;
};

/// Calls `work` with each vector's worth of `items`.
template <typename Item>
void ForEachVector(std::span<Item> items, const auto& work) {
  for (std::size_t first = 0; first < items.size(); first += kLanes)
    work(items.subspan(first, HWY_MIN(kLanes, items.size() - first)));
}

HWY_INLINE Floats OfBlocks(std::span<const float> values, const LaneWords& blocks) {
  HWY_ALIGN float own[kLanes];
  for (std::size_t lane = 0; lane < kLanes; ++lane) own[lane] = values[blocks.at[lane]];
  return hn::Load(kFloats, own);
}

/// Calls `take` with the lane, the error and the variant of each rank that is below `limit` in a live lane.
void ForEachRanked(const auto& ranking, int ranks, Floats limit, std::size_t live, const auto& take) {
  for (int rank = 0; rank < ranks; ++rank) {
    const Mask chosen = hn::And(ranking.Error(rank) < limit, hn::FirstN(kFloats, live));
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(kFloats, chosen, bytes);
    HWY_ALIGN float errors[kLanes];
    hn::Store(ranking.Error(rank), kFloats, errors);
    LaneWords variants;
    variants.Store(ranking.Variant(rank));
    for (unsigned lanes = bytes[0] | unsigned{bytes[1]} << 8U; lanes != 0; lanes &= lanes - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
      take(lane, errors[lane], variants.at[lane]);
    }
  }
}

class StripSearch {
 public:
  StripSearch(const Source& source, const SearchTables& tables, Candidates& candidates)
      : source_(source),
        tables_(tables),
        footprint_(tables.footprint),
        candidates_(candidates),
        along_losses_(source.strips[0].count) {}

  void Run(std::span<const std::uint32_t> blocks, std::span<std::uint8_t> out) {
    candidates_.Start(source_, tables_);
    Search(blocks);
    costing_ = GridCosting::kTried;
    if (const std::vector<std::uint32_t> surprising = candidates_.RestartSurprising(blocks);
        !surprising.empty())
      Search(surprising);
    for (const std::uint32_t block : blocks)
      candidates_.WriteBest(block, out.subspan(block * kAstcBlockSize).first<kAstcBlockSize>());
  }

 private:
  void Search(std::span<const std::uint32_t> blocks) {
    for (std::vector<Variant>& variants : variants_) variants.clear();
    for (const std::uint32_t block : blocks) VariantsOf(Layout::kOneLine).push_back({block, 0});
    SketchAll(Layout::kOneLine);
    SketchAll(Layout::kTwoPlanes);
    ChoosePatterns<Layout::kTwoSubsets>(blocks);
    SketchAll(Layout::kTwoSubsets);
    ChoosePatterns<Layout::kThreeSubsets>(blocks);
    SketchAll(Layout::kThreeSubsets);
    candidates_.FitAll();
  }

  std::vector<Variant>& VariantsOf(Layout layout) { return variants_[static_cast<std::size_t>(layout)]; }
  const LayoutEffort& EffortOf(Layout layout) const {
    return tables_.effort.layouts[static_cast<std::size_t>(layout)];
  }
  float FloorOf(Layout layout) const {
    return EffortOf(layout).floor * static_cast<float>(footprint_.texels) * ErrorScaleOf(source_.content);
  }

  void SketchAll(Layout layout) {
    // Whether two variants of a block share a vector depends on its width, so neither may see the other's
    // errors.
    errors_to_beat_.assign(candidates_.LeastPredicted().begin(), candidates_.LeastPredicted().end());
    ForEachVector(std::span(VariantsOf(layout)), [&](std::span<Variant> own) { SketchVector(layout, own); });
  }

  HWY_NOINLINE void SketchVector(Layout layout, std::span<Variant> own) {
    LaneWords blocks;
    LaneWords variants;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      blocks.at[lane] = InLane(own, lane).block;
      variants.at[lane] = InLane(own, lane).variant;
    }
    LoadTexels(source_, blocks, texels_);
    Divide(layout, tables_.WalkOf(layout), variants, footprint_.texels, division_);
    const Moments<4> moments = MomentsOf(texels_, nullptr);
    Sketch sketch;
    MakeSketch(texels_, division_, moments, sketch);
    candidates_.AddSketch(sketch, division_.subsets, variants);

    const int ranks = EffortOf(layout).options;
    const Floats slack = Splat(tables_.effort.slack);
    const Floats limit = OptionRanking::KeyOf(OfBlocks(errors_to_beat_, blocks) * slack, 0);
    const bool has_prices = !source_.bit_prices.empty();
    const Floats prices = has_prices ? OfBlocks(source_.bit_prices, blocks) : Splat(0);
    OptionRanking ranking(ranks, limit);
    RankOptions(footprint_, layout, texels_, division_, sketch, has_prices ? &prices : nullptr, costing_,
                ranking);
    const std::uint32_t first_option = footprint_.first_options[static_cast<std::size_t>(layout)];
    ForEachRanked(ranking, ranks, hn::Min(limit, ranking.Error(0) * slack), own.size(),
                  [&](std::size_t lane, float error, std::uint32_t option) {
                    candidates_.Nominate(lane, blocks.at[lane], first_option + option, error);
                  });
    if (layout == Layout::kOneLine) ChooseChannels(sketch, moments, ranking.Error(0), blocks, own.size());
  }

  /// `error` is what the one line of `sketch` is predicted to give.
  void ChooseChannels(const Sketch& sketch, const Moments<4>& moments, Floats error, const LaneWords& blocks,
                      std::size_t live) {
    const Floats lost = error - sketch.off_lines - Splat(static_cast<float>(texels_.count) * kTexelNoise);
    const Floats loss = Clamped(lost / (sketch.along_lines + Splat(1)), 0, 1);
    HWY_ALIGN float losses[kLanes];
    hn::Store(loss, kFloats, losses);
    for (std::size_t lane = 0; lane < live; ++lane) along_losses_[blocks.at[lane]] = losses[lane];
    VariantRanking ranking(EffortOf(Layout::kTwoPlanes).variants);
    RankChannels(texels_, moments, loss * Splat(kTwoPlanesLoss) + Splat(kTwoPlanesLeastLoss), ranking);
    Queue(Layout::kTwoPlanes, ranking, blocks, live);
  }

  template <Layout Of>
  void ChoosePatterns(std::span<const std::uint32_t> blocks) {
    if (EffortOf(Of).variants == 0) return;
    std::vector<std::uint32_t> wanting;
    std::ranges::copy_if(blocks, std::back_inserter(wanting), [&](std::uint32_t block) {
      return candidates_.LeastPredicted()[block] > FloorOf(Of);
    });
    ForEachVector(std::span(wanting), [&](std::span<std::uint32_t> own) {
      LaneWords numbers;
      for (std::size_t lane = 0; lane < kLanes; ++lane) numbers.at[lane] = InLane(own, lane);
      LoadTexels(source_, numbers, texels_);
      const Floats loss = OfBlocks(along_losses_, numbers) * Splat(kSubsetsLoss) + Splat(kSubsetsLeastLoss);
      VariantRanking ranking(EffortOf(Of).variants);
      RankPatterns<SubsetsOf(Of)>(texels_, MomentsOf(texels_, nullptr), tables_.WalkOf(Of), loss, ranking);
      Queue(Of, ranking, numbers, own.size());
    });
  }

  /// Queues the variants that promise to beat their block's least predicted error.
  void Queue(Layout layout, const VariantRanking& ranking, const LaneWords& blocks, std::size_t live) {
    const LayoutEffort& effort = EffortOf(layout);
    const Floats least = OfBlocks(candidates_.LeastPredicted(), blocks);
    const Floats limit = hn::IfThenElseZero(least > Splat(FloorOf(layout)), least * Splat(effort.promise));
    ForEachRanked(ranking, effort.variants, limit, live, [&](std::size_t lane, float, std::uint32_t variant) {
      VariantsOf(layout).push_back({blocks.at[lane], variant});
    });
  }

  Texels texels_;
  Division division_;
  const Source& source_;
  const SearchTables& tables_;
  const Footprint& footprint_;
  Candidates& candidates_;
  GridCosting costing_ = GridCosting::kPredicted;
  std::array<std::vector<Variant>, kLayoutCount> variants_;
  std::vector<float>
      errors_to_beat_;  ///< For each block, this is the least predicted error of the earlier layouts.

  /// For each block, this is the share of the spread along its one line that the best option is predicted to
  /// lose.
  std::vector<float> along_losses_;
};

}  // namespace
}  // namespace galley::HWY_NAMESPACE::astc

namespace galley::HWY_NAMESPACE {
namespace {

void SearchAstc(const galley::astc::Source& source, const galley::astc::SearchTables& tables,
                std::span<const std::uint32_t> blocks, std::span<std::uint8_t> out) {
  thread_local astc::Candidates candidates;
  astc::StripSearch(source, tables, candidates).Run(blocks, out);
}

}  // namespace
}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley::astc {

void SearchBlocks(const Source& source, const SearchTables& tables, std::span<const std::uint32_t> blocks,
                  std::span<std::uint8_t> out) {
  GALLEY_DISPATCH(SearchAstc)(source, tables, blocks, out);
}

}  // namespace galley::astc
#endif
