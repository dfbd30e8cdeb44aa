// Chooses the weights of one plane for given endpoints. Weights run from 0 to 64.
#if defined(GALLEY_CODECS_ASTC_WEIGHTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ASTC_WEIGHTS_INL_H
#undef GALLEY_CODECS_ASTC_WEIGHTS_INL_H
#else
#define GALLEY_CODECS_ASTC_WEIGHTS_INL_H
#endif

#include "codecs/astc/effort.h"
#include "codecs/astc/levels-inl.h"
#include "codecs/astc/model.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::astc {

/// The weights that would put each texel at its nearest place on its line, which may be beyond the line's
/// ends.
struct IdealWeights {
  Floats values[kMostTexels];

  /// The length of each texel's line, over that of the block's longest. An error in a weight counts by the
  /// square of this. With one subset, these are unset.
  Floats lengths[kMostTexels];
  Floats longest_squared;
  bool has_lengths;
};

HWY_NOINLINE inline void Project(const Texels& texels, const Division& division, int plane, const Ends* ends,
                                 IdealWeights& ideal) {
  Floats spans[kMostSubsets][4];
  Floats squares[kMostSubsets];
  ideal.has_lengths = division.subsets > 1;
  ideal.longest_squared = Splat(0);
  for (int s = 0; s < division.subsets; ++s) {
    for (int c = 0; c < 4; ++c) spans[s][c] = division.IfInPlane(plane, c, ends[s].high[c] - ends[s].low[c]);
    squares[s] = Dot(spans[s], spans[s]) + Splat(1e-4F);
    ideal.longest_squared = hn::Max(ideal.longest_squared, squares[s]);
  }
  const int count = texels.count;
  for (int s = 0; s < division.subsets; ++s) {
    Floats slopes[4];
    const Floats scale = Splat(64) / squares[s];
    for (int c = 0; c < 4; ++c) slopes[c] = spans[s][c] * scale;
    const Floats start = Splat(0) - Dot(slopes, ends[s].low);
    const Floats length = hn::Sqrt(squares[s] / ideal.longest_squared);
    WithChannels(texels, [&](auto channels) {
      for (int i = 0; i < count; ++i) {
        Floats weight = start;
        for (int c = 0; c < channels; ++c) weight += slopes[c] * texels.values[c][i];
        ideal.values[i] = s == 0 ? weight : Select(division.members[s][i], weight, ideal.values[i]);
      }
    });
    for (int i = 0; i < count && ideal.has_lengths; ++i)
      ideal.lengths[i] = s == 0 ? length : Select(division.members[s][i], length, ideal.lengths[i]);
  }
}

/// The least and the greatest weight that lines could be stretched to. A coarse grid follows a sharp edge by
/// overshooting, which black and white leave no room for.
struct WeightRoom {
  HWY_INLINE Floats Clamp(Floats weight) const { return hn::Min(hn::Max(weight, least), most); }

  Floats least;
  Floats most;
};

HWY_INLINE WeightRoom EndlessRoom() {
  return {Splat(-kNever), Splat(kNever)};
}

HWY_NOINLINE inline WeightRoom RoomOf(const Texels& texels, const Division& division, int plane,
                                      const Ends* ends) {
  WeightRoom room = EndlessRoom();
  for (int s = 0; s < division.subsets && texels.content != Content::kHdr; ++s) {
    for (int c = 0; c < 4; ++c) {
      const Floats span = division.IfInPlane(plane, c, ends[s].high[c] - ends[s].low[c]);
      const Floats low = ends[s].low[c] + texels.origin[c];
      const Floats from_start = Select(span > Splat(0), low, Splat(255) - low);
      const Floats per_unit = Splat(64) / hn::Max(hn::Abs(span), Splat(1e-3F));
      room.least = hn::Max(room.least, (Splat(-kClippedUnits) - from_start) * per_unit);
      room.most = hn::Min(room.most, (Splat(255 + kClippedUnits) - from_start) * per_unit);
    }
  }
  return {hn::Min(room.least, Splat(0)), hn::Max(room.most, Splat(64))};
}

/// Returns the weights that a grid should follow if all texels counted alike. Those on short lines hardly
/// matter, so they are drawn towards the mean. `room` is where the result may be put.
HWY_INLINE const Floats* Evened(const IdealWeights& ideal, int count, Floats (&room)[kMostTexels]) {
  if (!ideal.has_lengths) return ideal.values;
  Floats sum = Splat(0);
  Floats total = Splat(0);
  for (int i = 0; i < count; ++i) {
    const Floats importance = ideal.lengths[i] * ideal.lengths[i];
    sum += importance * ideal.values[i];
    total += importance;
  }
  const Floats mean = sum / total;
  for (int i = 0; i < count; ++i) room[i] = mean + (ideal.values[i] - mean) * ideal.lengths[i];
  return room;
}

/// Calls `work` with a block's side as a constant, so that loops over rows unroll.
HWY_INLINE void WithSide(int side, const auto& work) {
  if (side == 4) return work(std::integral_constant<int, 4>());
  if (side == 5) return work(std::integral_constant<int, 5>());
  if (side == 6) return work(std::integral_constant<int, 6>());
  return work(std::integral_constant<int, 8>());
}

/// Returns the product of a row of a matrix and `Side` values that lie `stride` apart.
template <int Side>
HWY_INLINE Floats Mix(const std::array<float, kMostSide>& row, const Floats* values, int stride) {
  Floats sums[2] = {Splat(row[0]) * values[0], Splat(row[1]) * values[stride]};
  for (int i = 2; i < Side; ++i) sums[i % 2] += Splat(row[static_cast<std::size_t>(i)]) * values[i * stride];
  return sums[0] + sums[1];
}

/// Fits a grid to a weight for each texel by least squares, first along the rows and then down the columns.
HWY_NOINLINE inline void FitGrid(const Footprint& footprint, const Grid& grid, const Floats* texel_weights,
                                 Floats* weights) {
  WithSide(footprint.side, [&](auto side) {
    Floats narrowed[kMostTexels];
    const int width = grid.width;
    Floats* const across = grid.height == side ? weights : narrowed;
    const SideMatrix& columns = footprint.AxisOf(width).inverse;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < width; ++x) {
        across[y * width + x] =
            width == side ? texel_weights[y * side + x]
                          : Mix<side>(columns[static_cast<std::size_t>(x)], texel_weights + y * side, 1);
      }
    }
    const SideMatrix& rows = footprint.AxisOf(grid.height).inverse;
    for (int y = 0; y < grid.height && grid.height != side; ++y) {
      for (int x = 0; x < width; ++x)
        weights[y * width + x] = Mix<side>(rows[static_cast<std::size_t>(y)], narrowed + x, width);
    }
  });
}

/// Calls `take` with each texel's number and its weight, before the decoder rounds that.
HWY_INLINE void Infill(const Grid& grid, const Floats* weights, const auto& take) {
  const auto run = [&](auto taps) {
    int i = 0;
    for (const std::array<Tap, 4>& mixed : grid.infill) {
      Floats sum = weights[mixed[0].index] * Splat(mixed[0].share);
      for (std::size_t k = 1; k < taps; ++k) sum += weights[mixed[k].index] * Splat(mixed[k].share);
      take(i++, sum);
    }
  };
  grid.taps_of_texel <= 2 ? run(std::integral_constant<std::size_t, 2>())
                          : run(std::integral_constant<std::size_t, 4>());
}

/// Gives each texel's weight exactly as a decoder does.
HWY_NOINLINE inline void DecodeWeights(const Grid& grid, const Floats* weights, Floats* texel_weights) {
  Infill(grid, weights, [&](int i, Floats weight) { texel_weights[i] = Rounded(weight + Splat(1.0F / 32)); });
}

/// Moves each weight in turn to its best level, given all the others. So a weight makes up for the rounding
/// of those before it.
template <bool HasLengths>
HWY_NOINLINE void SweepGrid(const Grid& grid, const IdealWeights& ideal, const WeightRounder rounder,
                            int sweeps, Floats* weights) {
  Floats misses[kMostTexels];
  Infill(grid, weights, [&](int i, Floats weight) { misses[i] = ideal.values[i] - weight; });
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const Tap* first = grid.taps.data();
    for (const Grid::Reach& reach : grid.reaches) {
      const Tap* const end = grid.taps.data() + reach.end;
      Floats pull = Splat(0);
      Floats energy = Splat(1e-6F);
      for (const Tap* tap = first; tap != end; ++tap) {
        Floats share = Splat(tap->share);
        if constexpr (HasLengths) {
          share *= ideal.lengths[tap->index] * ideal.lengths[tap->index];
          energy += share * Splat(tap->share);
        }
        pull += share * misses[tap->index];
      }
      const Floats before = weights[reach.weight];
      const Floats after =
          rounder.Round(before + (HasLengths ? pull / energy : pull * Splat(1 / reach.energy)));
      weights[reach.weight] = after;
      const Floats move = after - before;
      for (; first != end; ++first) misses[first->index] -= move * Splat(first->share);
    }
  }
}

/// `weights` has the grid's weights so far, which need not be levels.
HWY_INLINE void RoundWeights(const Grid& grid, const IdealWeights& ideal, const WeightRounder rounder,
                             int sweeps, Floats* weights) {
  if (grid.is_full) {
    const int count = grid.width * grid.height;
    for (int i = 0; i < count; ++i) weights[i] = rounder.Round(ideal.values[i]);
  } else if (ideal.has_lengths) {
    SweepGrid<true>(grid, ideal, rounder, sweeps, weights);
  } else {
    SweepGrid<false>(grid, ideal, rounder, sweeps, weights);
  }
}

/// How far inside the first and the last level the least and the greatest weight are put, in steps.
inline constexpr std::array<std::array<float, 2>, 25> kStretches = {
    {{0, 0},         {-0.3F, -0.3F}, {0.7F, 0},      {0, 0.7F},     {0.3F, -0.25F},
     {-0.25F, 0.3F}, {0.35F, 0.35F}, {-0.4F, 0},     {0, -0.4F},    {0.8F, 0.8F},
     {1.1F, -0.2F},  {-0.2F, 1.1F},  {0.7F, -0.4F},  {-0.4F, 0.7F}, {1.1F, 0.3F},
     {0.3F, 1.1F},   {-0.7F, -0.2F}, {-0.2F, -0.7F}, {1.6F, 0},     {0, 1.6F},
     {2, 0.2F},      {0.2F, 2},      {1.3F, 1.2F},   {-0.7F, 0.3F}, {0.3F, -0.7F}}};

/// A map that takes a weight to `weight * scale + shift`.
struct Stretch {
  Floats scale;
  Floats shift;
};

/// Finds how to spread weights over the levels so that they lie closest to some. The line's ends will be
/// fitted to the result. Only the weights that `members` marks count, or all if it is null.
HWY_NOINLINE inline Stretch FindStretch(const Floats* weights, const Mask* members, int count,
                                        const WeightRounder rounder, int tries) {
  const auto own = [&](int i, Floats value, Floats other) {
    return members != nullptr ? Select(members[i], value, other) : value;
  };
  Floats least = Splat(kNever);
  Floats most = Splat(-kNever);
  Floats number = Splat(0);
  Floats sum = Splat(0);
  for (int i = 0; i < count; ++i) {
    least = own(i, hn::Min(least, weights[i]), least);
    most = own(i, hn::Max(most, weights[i]), most);
    number = own(i, number + Splat(1), number);
    sum = own(i, sum + weights[i], sum);
  }
  const Floats per_span = Splat(1) / hn::Max(most - least, Splat(0.01F));
  Stretch best = {Splat(64) * per_span, Splat(-64) * per_span * least};
  if (tries == 1) return best;

  const Floats mean = sum / number;
  const Floats per_number = Splat(1) / number;
  Floats most_explained = Splat(0);
  for (std::size_t attempt = 0; attempt < static_cast<std::size_t>(tries); ++attempt) {
    const Floats low = rounder.Step() * Splat(kStretches[attempt][0]);
    const Floats scale = (Splat(64) - low - rounder.Step() * Splat(kStretches[attempt][1])) * per_span;
    const Floats shift = low + (mean - least) * scale;
    Floats levels = Splat(0);
    Floats squares = Splat(0);
    Floats products = Splat(0);
    for (int i = 0; i < count; ++i) {
      const Floats offset = weights[i] - mean;
      const Floats level = own(i, rounder.Round(offset * scale + shift), Splat(0));
      levels += level;
      squares += level * level;
      products += level * offset;
    }
    const Floats mean_level = levels * per_number;
    const Floats slope = products / (squares - levels * mean_level + Splat(0.01F));
    const Floats explained = slope * products;
    const Mask better = hn::And(explained > most_explained, slope > Splat(1e-4F));
    most_explained = Select(better, explained, most_explained);
    const Floats fitted_scale = Splat(1) / hn::Max(slope, Splat(1e-4F));
    best = {Select(better, fitted_scale, best.scale),
            Select(better, mean_level - mean * fitted_scale, best.shift)};
  }
  return best;
}

/// Chooses a plane's first weights. `ideal` is stretched as they are.
HWY_NOINLINE inline void StartWeights(const Footprint& footprint, const Grid& grid, const Division& division,
                                      const WeightRounder& rounder, const FitEffort& effort,
                                      const WeightRoom& limits, IdealWeights& ideal, Floats* weights) {
  const int texels = footprint.texels;
  if (grid.is_full) {
    for (int s = 0; s < division.subsets && effort.stretches > 1; ++s) {
      const Mask* const members = division.MembersOf(s);
      const Stretch stretch = FindStretch(ideal.values, members, texels, rounder, effort.stretches);
      for (int i = 0; i < texels; ++i) {
        const Floats stretched = ideal.values[i] * stretch.scale + stretch.shift;
        ideal.values[i] = members != nullptr ? Select(members[i], stretched, ideal.values[i]) : stretched;
      }
    }
  } else {
    Floats room[kMostTexels];
    FitGrid(footprint, grid, Evened(ideal, texels, room), weights);
    const int count = grid.width * grid.height;
    for (int i = 0; i < count; ++i) weights[i] = limits.Clamp(weights[i]);
    const Stretch stretch = FindStretch(weights, nullptr, count, rounder, effort.stretches);
    for (int i = 0; i < count; ++i) weights[i] = weights[i] * stretch.scale + stretch.shift;
    for (int i = 0; i < texels; ++i) ideal.values[i] = ideal.values[i] * stretch.scale + stretch.shift;
  }
  RoundWeights(grid, ideal, rounder, effort.sweeps, weights);
}

}  // namespace galley::HWY_NAMESPACE::astc
HWY_AFTER_NAMESPACE();

#endif
