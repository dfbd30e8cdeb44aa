// Predicts the error of each option from a sketch, without fitting it.
//
// The error has five parts: the spread that lies off the lines, what the families of endpoints cannot
// express, the detail that the grid is too coarse for, and the noise from rounding weights and from rounding
// endpoints.
#if defined(GALLEY_CODECS_ASTC_PREDICT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ASTC_PREDICT_INL_H
#undef GALLEY_CODECS_ASTC_PREDICT_INL_H
#else
#define GALLEY_CODECS_ASTC_PREDICT_INL_H
#endif

#include "codecs/astc/sketch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::astc {

/// Its variants count from the first option of a layout.
using OptionRanking = BasicRanking<kMostRanks, kMostOptionsOfLayout>;

/// What one layout's weights lose to each grid, and to rounding.
struct WeightCosts {
  Floats detail[(kMostSide - 1) * (kMostSide - 1)];  ///< For each grid, this is the error of its best fit.
  Floats spread;                                     ///< The error of a flat grid.
  Floats per_noise;                                  ///< The error for each unit of `Option::weight_noise`.
  Floats per_noise_of_grid[(kMostSide - 1) * (kMostSide - 1)];  ///< Grids that were tried have this instead.
  Floats rounding[kAstcWeightRangeCount];  ///< For each range, this is the error of a full grid.
};

/// Adds the error that each grid leaves of one plane's weights, times `scale`. That is their sum of squares
/// less the part that the grid keeps, which follows from the products of the rows once those are narrowed.
template <int Side>
HWY_NOINLINE void CostGrids(const Footprint& footprint, const Floats* weights, Floats scale,
                            WeightCosts& costs) {
  Floats centered[Side * Side];
  Floats mean = Splat(0);
  for (int i = 0; i < Side * Side; ++i) mean += weights[i];
  mean *= Splat(1.0F / (Side * Side));
  Floats total = Splat(0);
  for (int i = 0; i < Side * Side; ++i) {
    centered[i] = weights[i] - mean;
    total += centered[i] * centered[i];
  }
  costs.spread += total * scale;
  Floats* detail = costs.detail;
  for (int width = 2; width <= Side; ++width) {
    Floats products[Side][Side];
    for (int a = 0; a < Side; ++a) {
      for (int b = a; b < Side; ++b) products[a][b] = Splat(0);
    }
    for (int k = 0; k < width; ++k) {
      const std::array<float, kMostSide>& shape = footprint.AxisOf(width).basis[static_cast<std::size_t>(k)];
      Floats column[Side];
      for (int y = 0; y < Side; ++y)
        column[y] = width == Side ? centered[y * Side + k] : Mix<Side>(shape, &centered[y * Side], 1);
      for (int a = 0; a < Side; ++a) {
        for (int b = a; b < Side; ++b) products[a][b] += column[a] * column[b];
      }
    }
    for (int height = 2; height <= Side; ++height, ++detail) {
      const SideMatrix& form = footprint.AxisOf(height).kept;
      Floats lost = total;
      for (std::size_t a = 0; a < Side; ++a) {
        Floats kept = products[a][a] * Splat(form[a][a]);
        for (std::size_t b = a + 1; b < Side && height != Side; ++b)
          kept += products[a][b] * Splat(form[a][b]);
        lost -= kept;
      }
      *detail += hn::Max(lost, Splat(0)) * scale;
    }
  }
}

/// How the error that a grid leaves is found.
enum class GridCosting : std::uint8_t { kPredicted, kTried };

/// Does what `CostGrids` does by fitting each grid, which takes several times longer. It also sees what a
/// grid loses because it has no room to overshoot, and how far its weights then spread.
HWY_NOINLINE inline void TryGrids(const Footprint& footprint, const IdealWeights& ideal, const Floats* evened,
                                  const WeightRoom& room, Floats per_noise, WeightCosts& costs) {
  for (std::size_t number = 0; number < footprint.grids.size(); ++number) {
    const Grid& grid = footprint.grids[number];
    Floats weights[kMostTexels];
    FitGrid(footprint, grid, grid.is_full ? ideal.values : evened, weights);
    Floats least = Splat(kNever);
    Floats most = Splat(-kNever);
    for (int i = 0; i < grid.width * grid.height; ++i) {
      weights[i] = room.Clamp(weights[i]);
      least = hn::Min(least, weights[i]);
      most = hn::Max(most, weights[i]);
    }
    Floats lost = Splat(0);
    Infill(grid, weights, [&](int i, Floats weight) { lost += (evened[i] - weight) * (evened[i] - weight); });
    if (!grid.is_full) costs.detail[number] += lost * ideal.longest_squared * Splat(1.0F / 4096);
    costs.per_noise_of_grid[number] += per_noise * (most - least) * (most - least) * Splat(1.0F / 4096);
  }
}

/// Adds the error of rounding one plane's weights to each range that a full grid can have. Text and flat
/// shapes have weights that few levels hold exactly, which no estimate from their spread would show.
HWY_INLINE void CostRounding(const Footprint& footprint, const Division& division, const IdealWeights& ideal,
                             WeightCosts& costs) {
  const int most_bits =
      128 - 17 - 12 * (division.subsets - 1) - SequenceBits(AstcRange::k6, 2 * division.subsets);
  for (std::size_t number = 0; number < kAstcWeightRangeCount; ++number) {
    const auto range = static_cast<AstcRange>(number);
    if (SequenceBits(range, footprint.texels * division.planes) > HWY_MIN(most_bits, 96)) break;
    const auto steps = static_cast<float>(LevelsOf(range) - 1);
    Floats sum = Splat(0);
    for (int i = 0; i < footprint.texels; ++i) {
      const Floats place = ideal.values[i] * Splat(steps / 64);
      const Floats miss =
          ideal.has_lengths ? (place - Rounded(place)) * ideal.lengths[i] : place - Rounded(place);
      sum += miss * miss;
    }
    costs.rounding[number] += sum * ideal.longest_squared * Splat(1 / (steps * steps));
  }
}

HWY_NOINLINE inline void CostWeights(const Footprint& footprint, const Texels& texels,
                                     const Division& division, const Ends* ends, GridCosting costing,
                                     WeightCosts& costs) {
  if (costing == GridCosting::kTried) std::fill_n(costs.per_noise_of_grid, footprint.grids.size(), Splat(0));
  std::fill_n(costs.detail, footprint.grids.size(), Splat(0));
  std::fill_n(costs.rounding, kAstcWeightRangeCount, Splat(0));
  costs.spread = Splat(1e-3F);
  costs.per_noise = Splat(0);
  for (int plane = 0; plane < division.planes; ++plane) {
    IdealWeights ideal;
    Project(texels, division, plane, ends, ideal);
    Floats room[kMostTexels];
    const Floats* const evened = Evened(ideal, texels.count, room);
    CostRounding(footprint, division, ideal, costs);
    Floats importance = Splat(ideal.has_lengths ? 0 : static_cast<float>(texels.count));
    for (int i = 0; i < texels.count && ideal.has_lengths; ++i)
      importance += ideal.lengths[i] * ideal.lengths[i];
    const Floats per_noise = importance * ideal.longest_squared;
    costs.per_noise += per_noise;
    if (costing == GridCosting::kTried) {
      TryGrids(footprint, ideal, evened, RoomOf(texels, division, plane, ends), per_noise, costs);
    } else {
      WithSide(footprint.side, [&](auto side) {
        CostGrids<side>(footprint, evened, ideal.longest_squared * Splat(1.0F / 4096), costs);
      });
    }
  }
}

/// Offers each option of a layout to `ranking`. `prices` is null unless bits in a pak have a price.
HWY_NOINLINE inline void RankOptions(const Footprint& footprint, Layout layout, const Texels& texels,
                                     const Division& division, const Sketch& sketch, const Floats* prices,
                                     GridCosting costing, OptionRanking& ranking) {
  const Floats base = sketch.off_lines + Splat(static_cast<float>(texels.count) * kTexelNoise);
  if (ranking.RejectsAll(base)) return;
  WeightCosts costs;
  CostWeights(footprint, texels, division, sketch.ends, costing, costs);
  const Floats noise_per_detail = costs.per_noise * Splat(kNarrowing) / costs.spread;
  const Floats detail_share = Splat(division.subsets > 1 ? kSubsetDetailShare : 1);
  const Floats handicap = Splat(layout == Layout::kOneLine     ? 1
                                : layout == Layout::kTwoPlanes ? kTwoPlanesHandicap
                                                               : kSubsetsHandicap);
  const std::uint32_t first_option = footprint.first_options[static_cast<std::size_t>(layout)];
  for (std::size_t budget = kBudgetCount; budget-- > 0;) {
    const FamilyCost& families = sketch.budgets[budget];
    const Floats with_families = base + families.error;
    if (ranking.RejectsAll(with_families * handicap)) continue;
    for (const OptionRun& run : footprint.runs[static_cast<std::size_t>(layout)][budget]) {
      const Floats with_grid = with_families + costs.detail[run.grid] * detail_share;
      if (ranking.RejectsAll(with_grid * handicap)) continue;
      // A grid that loses detail has a narrower range of weights to round.
      const Floats per_noise = costing == GridCosting::kTried
                                   ? costs.per_noise_of_grid[run.grid]
                                   : costs.per_noise - costs.detail[run.grid] * noise_per_detail;
      const bool is_full = footprint.grids[run.grid].is_full;
      for (std::uint32_t number = run.first; number < run.end; ++number) {
        const Option& option = footprint.options[number];
        if (texels.content == Content::kHdr && option.endpoint_range < kCoarsestHdrRange) break;
        // Without a price, finer weights that cost the endpoints nothing are always better.
        if (prices == nullptr && !is_full && number + 1 < run.end &&
            footprint.options[number + 1].endpoint_range == option.endpoint_range)
          continue;
        Floats rounding = per_noise * Splat(option.weight_noise);
        if (is_full) {
          const Floats measured = costs.rounding[static_cast<std::size_t>(option.mode.range)];
          rounding = hn::Min(measured, measured * Splat(kMeasuredRounding) + rounding);
        }
        Floats error = (with_grid + rounding + families.per_noise * Splat(option.endpoint_noise)) * handicap;
        if (prices != nullptr) error += *prices * Splat(option.pak_bits);
        ranking.Offer(error, number - first_option);
      }
    }
  }
}

}  // namespace galley::HWY_NAMESPACE::astc
HWY_AFTER_NAMESPACE();

#endif
