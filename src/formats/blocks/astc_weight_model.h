// Predicts the weights of an ASTC block, one plane at a time and row by row.
//
// A weight's mean is a weighted sum of its neighbours to the left, above, above left and above right. Where a
// neighbour would lie outside the block, the nearest texel of the next block stands in for it, projected onto
// this block's line. The factors of the sum are learnt as the tile is coded, by the method of least mean
// squares, from a few weights of each block. The scale comes from how far such blocks have missed their
// predictions so far.
#pragma once

#include <bit>
#include <cstdlib>

#include "formats/blocks/astc_borders.h"
#include "formats/blocks/astc_odds.h"

namespace galley {

/// What the weights of one plane are predicted from.
struct AstcPlaneContext {
  const AstcBorder& left;
  const AstcBorder& above;
  const AstcColor& corner;  ///< The texel above and to the left of the block.
  const AstcLines& lines;
  AstcWeightMode mode;
  std::size_t plane = 0;

  /// How far the neighbours' texels missed their predictions, as `AstcWeightModel::Code` returned it.
  int nearby_miss = 0;
  std::uint32_t block_number = 0;
};

class AstcWeightModel {
 public:
  explicit AstcWeightModel(const AstcBorderTables& tables) : tables_(tables) {
    for (auto& by_place : factors_) by_place = kFirstFactors;
  }

  /// Codes one plane of `block.weights`. Returns the mean miss, in sixteenths of a channel's step.
  template <typename Coder>
  int Code(Coder& coder, const AstcPlaneContext& context, AstcBlock& block) {
    const AstcWeightMode mode = context.mode;
    const int last = LevelsOf(mode.range) - 1;
    Grid ranks;
    const int length = FillBorder(context, block, last, ranks);

    const std::size_t kind = IsHdr(block.endpoint_modes[0]) ? 3
                             : context.plane > 0            ? 2
                             : block.subsets > 1            ? 1
                                                            : 0;
    const auto noise = std::min<std::size_t>(
        std::bit_width(static_cast<unsigned>(context.nearby_miss * kNoiseGain / length)), kNoiseClasses - 1);
    AstcRunningMean& usual_miss = usual_misses_[kind][static_cast<std::size_t>(mode.range)][noise];
    auto& factors = factors_[kind * kNoiseClasses / 2 + noise / 2];
    const int expected = usual_miss.Or(last * kAstcOne / 6);
    const AstcWeightCurve& curve = AstcWeightCurve::Near(ScaleFor(expected));
    const int total_miss = CodeRanks(coder, curve, factors, mode, context.plane, ranks, block) * kAstcOne;
    const std::size_t count = std::size_t{mode.width} * mode.height;
    const int mean_miss = total_miss / static_cast<int>(count);
    if constexpr (!kIsTrial<Coder>) {
      usual_miss.Add(mean_miss);
      // Which weights teach depends on the block's place alone. So `rdo`'s model and the pak's stay alike,
      // though they may not agree on which blocks are copies.
      const std::uint32_t luck = context.block_number * 0x9e37'79b1U;
      if (context.block_number < kFirstBlocks || luck >> 30U == 0) LearnFactors(ranks, mode, luck, factors);
    }
    // Rounding to a rank hides a miss of about an eighth of one.
    return (mean_miss + kAstcOne / 8) * length / (16 * last);
  }

 private:
  /// A grid has a row and a column before the block's own, and a column after them.
  static constexpr std::size_t kPitch = kLargestAstcSide + 2;
  static constexpr std::size_t kZeroAt = (kLargestAstcSide + 1) * kPitch;  ///< A last value, which is zero.
  using Grid = std::array<int, kZeroAt + 1>;

  /// The neighbours to the left, above, above left and above right, or a factor for each of them.
  using Neighbors = std::array<int, 4>;
  static constexpr int kFactorBits = 14;

  /// A weight's kind of place is 1 more if it is not in the first column, and 2 more if not in the first row.
  using FactorsByPlace = std::array<Neighbors, 4>;
  static constexpr FactorsByPlace kFirstFactors = {{{6000, 6000, -1500, 1000},
                                                    {9000, 5000, -2000, 1000},
                                                    {5000, 8500, -2000, 1500},
                                                    {8500, 7500, -3500, 1500}}};

  /// No neighbour lies further from the middle of its range than this, for each rank above the first. The
  /// sizes of a place's factors add up to at most `kMostFactors`. Together these keep each mean on its axis.
  static constexpr int kBorderReach = 150;
  static constexpr int kMostFactors = 5 << kFactorBits >> 1;
  static_assert((31 * kBorderReach * kMostFactors >> kFactorBits) <
                (31 * kAstcOne / 2 + 32 * kAstcOne) - kAstcOne);

  struct Place {
    std::uint8_t at;
    std::uint8_t kind;

    /// The neighbour to the left is the previous weight under this mask, plus the grid's value at
    /// `border_at`. That keeps the previous weight in a register, with no branch at the start of a row.
    std::int8_t previous_mask;
    std::uint8_t border_at;
  };

  /// For each width of a grid, the places of its weights in turn.
  static constexpr auto kPlaces = [] {
    std::array<std::array<Place, kMostAstcWeights>, kLargestAstcSide + 1> places{};
    for (std::size_t width = 2; width <= kLargestAstcSide; ++width) {
      for (std::size_t i = 0; i < width * kLargestAstcSide; ++i) {
        const std::size_t at = (i / width + 1) * kPitch + i % width + 1;
        const bool starts_row = i % width == 0;
        places[width][i] = Place{static_cast<std::uint8_t>(at),
                                 static_cast<std::uint8_t>((starts_row ? 0 : 1) + (i >= width ? 2 : 0)),
                                 static_cast<std::int8_t>(starts_row ? 0 : -1),
                                 static_cast<std::uint8_t>(starts_row ? at - 1 : kZeroAt)};
      }
    }
    return places;
  }();

  /// Blocks are classed by how large their neighbours' misses are against the length of their own line.
  static constexpr std::size_t kNoiseClasses = 8;

  static constexpr int kNoiseGain = 6;

  /// This many blocks at the start of a tile all teach the factors, and then one in four does.
  static constexpr std::uint32_t kFirstBlocks = 1024;
  static constexpr int kLearningRate = 200;

  /// Larger misses teach no more than one of this size does, for each rank above the first.
  static constexpr int kMostLesson = 48;

  /// Returns the scale of the odds for weights that usually miss their likeliest rank by `miss`. Both are in
  /// parts of `kAstcOne`.
  static int ScaleFor(int miss) { return std::min(kLeastAstcScale + 2 * miss, 88 + miss - miss / 8); }

  static Neighbors NeighborsOf(const int* own) {
    const int* const above = own - kPitch;
    return {own[-1], above[0], above[-1], above[1]};
  }

  static int SumOf(const Neighbors& factors, const Neighbors& ranks) {
    return factors[1] * ranks[1] + factors[2] * ranks[2] + factors[3] * ranks[3] + factors[0] * ranks[0];
  }

  /// Codes the ranks of one plane into `ranks`, and returns the sum of their distances from the likeliest.
  template <typename Coder>
  static int CodeRanks(Coder& lasting_coder, const AstcWeightCurve& curve, const FactorsByPlace& factors,
                       AstcWeightMode mode, std::size_t plane, Grid& ranks, AstcBlock& block) {
    // A local copy of a decoder stays in registers, though bytes are stored in between.
    std::conditional_t<kDecodes<Coder>, Coder, Coder&> coder = lasting_coder;
    const AstcLevels& levels = WeightLevels(mode.range);
    const AstcRankAxis& axis = AstcRankAxis::Of(mode.range);
    const int middle = (LevelsOf(mode.range) - 1) * kAstcOne / 2;
    constexpr int kShift = kFactorBits + std::countr_zero(unsigned{kAstcOne / kAstcRankParts});
    const int rounded_middle = (middle << kFactorBits) + (1 << kShift) / 2 + (kAstcAxisOrigin << kShift);
    int previous = 0;
    int total_miss = 0;
    std::uint8_t* weight = &block.weights[plane];
    // One loop goes through all rows, because the end of each row's own loop would often be mispredicted.
    for (const Place& place : std::span(kPlaces[mode.width]).first(std::size_t{mode.width} * mode.height)) {
      int* const own = &ranks[place.at];
      Neighbors neighbors = NeighborsOf(own);
      neighbors[0] = (previous & place.previous_mask) + ranks[place.border_at];
      const int mean = (rounded_middle + SumOf(factors[place.kind], neighbors)) >> kShift;
      const AstcWeightOdds odds(curve, axis, static_cast<unsigned>(mean));
      int rank = 0;
      if constexpr (!kDecodes<Coder>) rank = levels.rank_of_value[*weight];
      if constexpr (kIsTrial<Coder>)
        rank = coder.ChooseWeight(odds, static_cast<std::size_t>(weight - block.weights.data()), rank);
      rank = CodeValue(coder, odds, rank);
      // The second store gives the last weight of the next row something above and to the right of it.
      own[0] = own[1] = previous = rank * kAstcOne - middle;
      total_miss += std::abs(rank - odds.Likeliest());
      *weight = levels.value_of_rank[static_cast<std::size_t>(rank)];
      weight += mode.planes;
    }
    if constexpr (kDecodes<Coder>) lasting_coder = coder;
    return total_miss;
  }

  /// Fills the row and the column before the block's weights with ranks, counted from the middle of the
  /// range. Returns the length of the longest line, as the sum of its channels, and at least 1.
  int FillBorder(const AstcPlaneContext& context, const AstcBlock& block, int last, Grid& ranks) const {
    struct Projection {
      AstcColor direction;
      int middle;
      std::int64_t factor;
    };
    const auto dot = [](const AstcColor& a, const AstcColor& b) {
      return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    };
    std::array<Projection, 4> projections;
    int longest = 1;
    for (std::size_t subset = 0; subset < block.subsets; ++subset) {
      const auto& [low, high] = context.lines[subset];
      Projection& projection = projections[subset];
      int length = 0;
      for (std::size_t channel = 0; channel < 4; ++channel) {
        const bool is_second = context.mode.planes == 2 && channel == block.second_plane_channel;
        const int span = is_second == (context.plane == 1) ? high[channel] - low[channel] : 0;
        projection.direction[channel] = static_cast<std::int16_t>(span);
        length += std::abs(span);
      }
      projection.middle = 32 * (dot(projection.direction, low) + dot(projection.direction, high));
      projection.factor =
          (last * (kAstcOne / 64) << 22) / (dot(projection.direction, projection.direction) + 1);
      longest = std::max(longest, length);
    }
    const std::int64_t reach = last * kBorderReach;
    const auto project = [&](const AstcColor& color, std::size_t subset) {
      const Projection& projection = projections[subset];
      return static_cast<int>(std::clamp(
          (dot(projection.direction, color) - projection.middle) * projection.factor >> 22, -reach, reach));
    };
    const AstcEdgeSubsets subsets = tables_.SubsetsOf(block);
    ranks[0] = project(context.corner, AstcEdgeSubsets::At(subsets.top, 0));
    // Going on to the block's side, whatever the grid's size, gives the loop a length that is predicted.
    const auto side = static_cast<std::size_t>(tables_.Side());
    for (std::size_t i = 0; i < side; ++i) {
      const std::size_t x = tables_.TexelAt(i, context.mode.width);
      const std::size_t y = tables_.TexelAt(i, context.mode.height);
      ranks[i + 1] = project(context.above[x], AstcEdgeSubsets::At(subsets.top, x));
      ranks[(i + 1) * kPitch] = project(context.left[y], AstcEdgeSubsets::At(subsets.left, y));
    }
    ranks[side + 1] = ranks[side];
    ranks[kZeroAt] = 0;
    return longest;
  }

  /// Learns from one weight of each kind of place. Which those are changes from block to block.
  void LearnFactors(const Grid& ranks, const AstcWeightMode& mode, std::uint32_t luck,
                    FactorsByPlace& factors) {
    const int last = LevelsOf(mode.range) - 1;
    const std::size_t x = 1 + ((luck >> 22U & 255U) * (mode.width - 1U) >> 8U);
    const std::size_t y = 1 + ((luck >> 14U & 255U) * (mode.height - 1U) >> 8U);
    const std::int64_t rate = (kLearningRate << 16) / (last * last);
    for (std::size_t kind = 0; kind < factors.size(); ++kind) {
      const std::size_t at = kPitch + 1 + kind % 2 * x + kind / 2 * y * kPitch;
      const Neighbors neighbors = NeighborsOf(&ranks[at]);
      const int limit = last * kMostLesson;
      const std::int64_t step =
          std::clamp(ranks[at] - (SumOf(factors[kind], neighbors) >> kFactorBits), -limit, limit) * rate;
      Neighbors learnt = factors[kind];
      int size = 0;
      for (std::size_t i = 0; i < neighbors.size(); ++i) {
        learnt[i] += static_cast<int>((step * neighbors[i] + (1 << 27)) >> 28);
        size += std::abs(learnt[i]);
      }
      if (size <= kMostFactors) factors[kind] = learnt;
    }
  }

  const AstcBorderTables& tables_;

  /// The kinds of plane are a first with one subset, a first with more, a second, and one of an HDR block.
  static constexpr std::size_t kPlaneKinds = 4;
  std::array<FactorsByPlace, kPlaneKinds * kNoiseClasses / 2> factors_;
  std::array<std::array<std::array<AstcRunningMean, kNoiseClasses>, kAstcWeightRangeCount>, kPlaneKinds>
      usual_misses_{};
};

}  // namespace galley
