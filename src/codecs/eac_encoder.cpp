// EAC, with one block in each 16-bit lane: the alpha of ETC2, and each channel of RG11.
//
// A block has a base, a multiplier and a table. Its eight levels are symmetric about a centre that is half a
// multiplier below the base. The search counts in halves of an 8-bit step, so that the centre is whole.
//
// An 11-bit channel decodes to (8 * level + 4) / 2047, which always rounds to the same 8-bit level. So one
// search serves both depths.
#include <algorithm>
#include <array>
#include <cassert>
#include <span>

#include "codecs/block_strip.h"
#include "codecs/dispatch.h"
#include "codecs/etc2_format.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/eac_encoder.cpp"
#include <hwy/foreach_target.h>

#include "codecs/short_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {
namespace {

/// One way to lay a table over the range of a block.
struct Trial {
  std::size_t table = 0;
  int rounding =
      2;          ///< Quarters that are added to the multiplier which spans the range, before it is floored.
  int shift = 0;  ///< How far the centre is above the middle of the range, in halves of the multiplier.
};

/// Table 13 comes first, because it alone has adjacent levels and so holds a nearly flat block exactly. Table
/// 15 can span 0 to 255 exactly. The rest are those that add most to the others on photographs and normal
/// maps.
constexpr std::array<Trial, 11> kLikelyTrials = {{{13, 2, 0},
                                                  {15, 2, 0},
                                                  {2, 1, 0},
                                                  {9, 2, 1},
                                                  {9, 2, -1},
                                                  {7, 0, 0},
                                                  {10, 2, 0},
                                                  {14, 2, 0},
                                                  {9, 3, 2},
                                                  {5, 2, 0},
                                                  {11, 1, 0}}};

/// An 11-bit level decodes high by 1 / 293 of a step for each step that it is below this one, and low above
/// it.
constexpr int kTruestLevel = 146;

/// Every table with both nearest multipliers and five centres, after kLikelyTrials.
constexpr auto kAllTrials = [] {
  std::array<Trial, kLikelyTrials.size() + kEacSteps.size() * 2 * 5> trials;
  auto next = std::ranges::copy(kLikelyTrials, trials.begin()).out;
  for (std::size_t table = 0; table < kEacSteps.size(); ++table) {
    for (int shift = -2; shift <= 2; ++shift) {
      for (const int rounding : {0, 4}) *next++ = {table, rounding, shift};
    }
  }
  return trials;
}();

std::span<const Trial> TrialsFor(Quality quality) {
  if (quality == Quality::kBest) return kAllTrials;
  return std::span(kLikelyTrials).first(quality == Quality::kFast ? 5 : kLikelyTrials.size());
}

struct Range {
  Shorts low;
  Shorts high;
};

/// One channel of each lane's block, in the order of the block's indices.
struct Values {
  Shorts doubled[16];
  Range range;
};

/// The values that are 0 or 255. The decoder clamps, so any level beyond one of those holds it exactly.
struct Extremes {
  Shorts inner[16];  ///< All ones for a value that is neither.
  Shorts counts[2];  ///< Of 0, and of 255.
};

struct Ramp {
  Shorts base;
  Shorts multiplier;
  Shorts table;
  Shorts sizes[4];  ///< Twice the distance of each pair of levels from the centre.
  Shorts error;     ///< Four times the squared error. It saturates only for a ramp that fits very badly.

  HWY_INLINE Shorts DoubledCenter() const { return base + base - multiplier; }
};

HWY_INLINE Values LoadValues(const BlockStrip& strip, std::size_t first, int channel) {
  Words parts[16][kShortParts];
  for (std::size_t part = 0; part < kShortParts; ++part) {
    // A part that lies beyond the strip repeats the first, and is not stored.
    const Blocks blocks =
        LoadBlocks(strip, first + part * kLanes < strip.count ? first + part * kLanes : first);
    for (int i = 0; i < 16; ++i)
      parts[EtcPlace(i)][part] = hn::ShiftRightSame(blocks.pixels[i], 8 * channel) & SplatWord(255);
  }
  Values values;
  values.range.low = SplatShort(255);
  values.range.high = SplatShort(0);
  for (int i = 0; i < 16; ++i) {
    const Shorts value = JoinParts(parts[i]);
    values.doubled[i] = value + value;
    values.range.low = hn::Min(values.range.low, value);
    values.range.high = hn::Max(values.range.high, value);
  }
  return values;
}

HWY_INLINE ShortMask HasExtremes(const Values& values) {
  return hn::Or(values.range.low == SplatShort(0), values.range.high == SplatShort(255));
}

HWY_INLINE Extremes FindExtremes(const Values& values) {
  Extremes extremes;
  extremes.counts[0] = extremes.counts[1] = SplatShort(0);
  for (int i = 0; i < 16; ++i) {
    const Shorts black = hn::VecFromMask(kShorts, values.doubled[i] == SplatShort(0));
    const Shorts white = hn::VecFromMask(kShorts, values.doubled[i] == SplatShort(2 * 255));
    extremes.inner[i] = hn::Not(black | white);
    extremes.counts[0] -= black;
    extremes.counts[1] -= white;
  }
  return extremes;
}

/// `extremes` may be null if no lane has any.
HWY_INLINE Shorts ErrorOf(const Values& values, const Extremes* extremes, const Ramp& ramp) {
  const Shorts center = ramp.DoubledCenter();
  Shorts error = SplatShort(0);
  if (extremes != nullptr) {
    // Sixteen squares of 45 still fit a lane.
    const Shorts below = Clamped(center - ramp.sizes[3], 0, 45);
    const Shorts above = Clamped(SplatShort(2 * 255) - center - ramp.sizes[3], 0, 45);
    error = below * below * extremes->counts[0] + above * above * extremes->counts[1];
  }
  for (int i = 0; i < 16; ++i) {
    // Each Min is the distance to the nearer size of a pair, and is negative outside that pair.
    const Shorts size = hn::Abs(values.doubled[i] - center);
    const Shorts miss = hn::Max(hn::Min(size - ramp.sizes[0], ramp.sizes[1] - size),
                                hn::Min(size - ramp.sizes[2], ramp.sizes[3] - size));
    error = hn::SaturatedAdd(error, (extremes != nullptr ? miss & extremes->inner[i] : miss) * miss);
  }
  return error;
}

HWY_INLINE void Try(const Values& values, const Extremes* extremes, const Range& range, const Trial& trial,
                    Ramp& best) {
  const std::array<int, 4>& steps = kEacSteps[trial.table];
  const int span = 2 * steps[3] - 1;
  const Shorts quarters = hn::ShiftLeft<2>(range.high - range.low) + SplatShort(trial.rounding * span);
  Ramp ramp;
  ramp.multiplier = Clamped(hn::MulHigh(quarters, SplatShort(16384 / span + 1)), 1, 15);
  const Shorts doubled_base = range.low + range.high + ramp.multiplier * SplatShort(1 + trial.shift);
  ramp.base = Clamped(hn::ShiftRight<1>(doubled_base + SplatShort(trial.shift < 0 ? 0 : 1)), 0, 255);
  for (std::size_t k = 0; k < 4; ++k) ramp.sizes[k] = ramp.multiplier * SplatShort(2 * steps[k] - 1);
  ramp.error = ErrorOf(values, extremes, ramp);

  const ShortMask better = ramp.error < best.error;
  best.base = Select(better, ramp.base, best.base);
  best.multiplier = Select(better, ramp.multiplier, best.multiplier);
  best.table = Select(better, SplatShort(static_cast<int>(trial.table)), best.table);
  for (int k = 0; k < 4; ++k) best.sizes[k] = Select(better, ramp.sizes[k], best.sizes[k]);
  best.error = hn::Min(ramp.error, best.error);
}

/// Moves the base by the mean distance of the values from their nearest levels, which cannot add error.
/// A block with extremes stays, since it may rely on levels that the decoder clamps.
HWY_INLINE void Recenter(const Values& values, bool has_11_bits, Ramp& ramp) {
  const Shorts center = ramp.DoubledCenter();
  Shorts bounds[3];
  for (int k = 0; k < 3; ++k) bounds[k] = hn::ShiftRight<1>(ramp.sizes[k] + ramp.sizes[k + 1]);
  // This sum is 32 times the mean miss. The bias of 11 bits is under half a step, so an exact block stays.
  Shorts missed = hn::ShiftRight<6>((ramp.base - SplatShort(kTruestLevel)) * SplatShort(has_11_bits ? 7 : 0));
  for (const Shorts& value : values.doubled) {
    const Shorts offset = value - center;
    Shorts size = ramp.sizes[0];
    for (int k = 0; k < 3; ++k) size = Select(hn::Abs(offset) > bounds[k], ramp.sizes[k + 1], size);
    missed += Select(offset > SplatShort(0), offset - size, offset + size);
  }
  const Shorts moved = Clamped(ramp.base + hn::ShiftRight<5>(missed + SplatShort(16)), 0, 255);
  ramp.base = Select(HasExtremes(values), ramp.base, moved);
}

/// Moves each end that is an extreme outwards by `eighths` of the range. A ramp over that has other inner
/// levels.
HWY_INLINE Range Overshot(const Range& range, int eighths) {
  const Shorts margin = hn::ShiftRight<3>((range.high - range.low) * SplatShort(eighths));
  return {range.low - hn::IfThenElseZero(range.low == SplatShort(0), margin),
          range.high + hn::IfThenElseZero(range.high == SplatShort(255), margin)};
}

HWY_INLINE Ramp FitRamp(const Values& values, const Extremes* extremes, Quality quality) {
  const Shorts zero = SplatShort(0);
  Ramp best = {zero, zero, zero, {zero, zero, zero, zero}, SplatShort(INT16_MAX)};
  const std::span<const Trial> trials = TrialsFor(quality);
  // Overshooting by more than a quarter could leave a miss whose square does not fit a lane.
  // A lane without extremes only repeats its trials, so its neighbours cannot change its result.
  const int overshoots = extremes == nullptr ? 0 : quality == Quality::kBest ? 2 : 1;
  for (int overshoot = 0; overshoot <= overshoots; ++overshoot) {
    const Range range = Overshot(values.range, overshoot);
    for (const Trial& trial : trials) {
      Try(values, extremes, range, trial, best);
      if (hn::AllTrue(kShorts, best.error == zero)) return best;
    }
  }
  // No level of table 9 is far enough from the next for its error to saturate.
  assert(hn::AllTrue(kShorts, best.error < SplatShort(INT16_MAX)));
  return best;
}

HWY_INLINE Ramp FitRamp(const Values& values, Quality quality) {
  if (hn::AllFalse(kShorts, HasExtremes(values))) return FitRamp(values, nullptr, quality);
  const Extremes extremes = FindExtremes(values);
  return FitRamp(values, &extremes, quality);
}

/// Sets the twelve bits of indices of each column.
HWY_INLINE void ChooseIndices(const Values& values, const Ramp& ramp, Shorts (&columns)[4]) {
  // A tie goes to the level that 11 bits decode nearer. The offsets count in quarters to make room for that.
  const Shorts center = hn::ShiftLeft<1>(ramp.DoubledCenter()) +
                        Select(ramp.base < SplatShort(kTruestLevel), SplatShort(1), SplatShort(-1));
  Shorts bounds[3];
  for (int k = 0; k < 3; ++k) bounds[k] = ramp.sizes[k] + ramp.sizes[k + 1];
  for (int column = 0; column < 4; ++column) {
    columns[column] = SplatShort(0);
    for (int row = 0; row < 4; ++row) {
      const Shorts value = values.doubled[4 * column + row];
      const Shorts offset = value + value - center;
      Shorts index = hn::IfThenElseZero(offset > SplatShort(0), SplatShort(4));
      for (const Shorts& bound : bounds)
        index = Select(hn::Abs(offset) > bound, index + SplatShort(1), index);
      // The decoder clamps, so no level is nearer to 0 than the lowest, or to 255 than the highest.
      index = Select(value == SplatShort(0), SplatShort(3), index);
      index = Select(value == SplatShort(2 * 255), SplatShort(7), index);
      columns[column] = hn::ShiftLeft<3>(columns[column]) | index;
    }
  }
}

void EncodeEac(const BlockStrip& strip, int channel, Quality quality, BlockHalves out) {
  for (std::size_t first = 0; first < strip.count; first += kShortParts * kLanes) {
    const Values values = LoadValues(strip, first, channel);
    Ramp ramp = FitRamp(values, quality);
    Recenter(values, channel != 3, ramp);
    Shorts columns[4];
    ChooseIndices(values, ramp, columns);

    const Shorts scale = hn::ShiftLeft<4>(ramp.multiplier) | ramp.table;
    for (std::size_t part = 0; part < kShortParts && first + part * kLanes < strip.count; ++part) {
      const auto field = [&](Shorts value, int low) { return hn::ShiftLeftSame(PartOf(value, part), low); };
      const Words high = field(ramp.base, 24) | field(scale, 16) | field(columns[0], 4) |
                         hn::ShiftRight<8>(PartOf(columns[1], part));
      const Words low = field(columns[1], 24) | field(columns[2], 12) | field(columns[3], 0);
      StoreHalves(SwapBytes(high), SwapBytes(low), strip, first + part * kLanes, out);
    }
  }
}

}  // namespace
}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {

void EncodeEacStrip(const BlockStrip& strip, int channel, Quality quality, BlockHalves out) {
  GALLEY_DISPATCH(EncodeEac)(strip, channel, quality, out);
}

}  // namespace galley
#endif
