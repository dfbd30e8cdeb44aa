// BC4, with one block in each lane. Two make BC5, and one is the alpha of BC3.
//
// A block is a ramp of 8 values, or a ramp of 6 with 0 and 255 besides. GPUs interpolate it at more than
// 8 bits, so errors are measured against the unrounded ramp.
#include <array>

#include "codecs/block_strip.h"
#include "codecs/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/bc4_encoder.cpp"
#include <hwy/foreach_target.h>

#include "codecs/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {
namespace {

/// How far inside a block's range each end of the ramp starts, in steps.
constexpr std::array<std::array<float, 2>, 12> kInsets = {{{0, 0},
                                                           {0.3F, 0.3F},
                                                           {0, -0.7F},
                                                           {-0.7F, 0},
                                                           {0.4F, 0},
                                                           {0, 0.4F},
                                                           {-0.3F, -0.3F},
                                                           {0.3F, -0.4F},
                                                           {-0.4F, 0.3F},
                                                           {-1, -1},
                                                           {0.2F, -1.1F},
                                                           {-1.1F, 0.2F}}};

/// How many of kInsets each quality tries.
constexpr std::array<std::size_t, 3> kStarts = {1, 1, 12};

struct Ramp {
  Floats low;
  Floats high;
  Floats steps;  ///< 7, or 5 with 0 and 255 besides.
  Floats error;
};

HWY_INLINE Floats StepOf(Floats value, const Ramp& ramp, Floats per_unit) {
  return Rounded(hn::Min(hn::Max((value - ramp.low) * per_unit, Splat(0)), ramp.steps));
}

/// Whole ends in order. Only with `low < high` can a block say that it has 8 values.
HWY_INLINE Ramp MakeRamp(Floats low, Floats high, float steps) {
  const Floats first = Rounded(Clamped(low, 0, 254));
  return {first, hn::Max(Rounded(Clamped(high, 0, 255)), first + Splat(1)), Splat(steps), Splat(0)};
}

/// The least-squares ramp for the steps that `values` take on the one from `low` to `high`.
HWY_INLINE Ramp Refit(const Floats (&values)[16], Floats mean, Floats low, Floats high) {
  const Ramp ramp = {low, high, Splat(7), Splat(0)};
  const Floats per_unit = Splat(7) / hn::Max(high - low, Splat(7));
  Floats sum = Splat(0);
  Floats squares = Splat(0);
  Floats products = Splat(0);
  for (const Floats& value : values) {
    const Floats step = StepOf(value, ramp, per_unit);
    sum += step;
    squares += step * step;
    products += step * value;
  }
  const Floats center = sum * Splat(1.0F / 16);
  const Floats slope = (products - sum * mean) / hn::Max(squares - sum * center, Splat(0.5F));
  const Floats start = mean - slope * center;
  return MakeRamp(start, start + slope * Splat(7), 7);
}

template <bool WithExtremes>
HWY_INLINE Ramp Measure(const Floats (&values)[16], Ramp ramp) {
  const Floats per_step = (ramp.high - ramp.low) / ramp.steps;
  const Floats per_unit = Splat(1) / per_step;
  for (const Floats& value : values) {
    Floats miss = ramp.low + StepOf(value, ramp, per_unit) * per_step - value;
    if (WithExtremes) miss = hn::Min(hn::Abs(miss), hn::Min(value, Splat(255) - value));
    ramp.error += miss * miss;
  }
  return ramp;
}

HWY_INLINE Ramp Better(const Ramp& a, const Ramp& b) {
  const Mask second = b.error < a.error;
  return {Select(second, b.low, a.low), Select(second, b.high, a.high), Select(second, b.steps, a.steps),
          hn::Min(a.error, b.error)};
}

HWY_INLINE Ramp FitRamp(const Floats (&values)[16], Quality quality) {
  Floats low = values[0];
  Floats high = values[0];
  Floats sum = Splat(0);
  for (const Floats& value : values) {
    low = hn::Min(low, value);
    high = hn::Max(high, value);
    sum += value;
  }
  const Floats mean = sum * Splat(1.0F / 16);
  Ramp best = Refit(values, mean, low, high);
  if (quality == Quality::kFast) return best;

  const Floats step = (high - low) * Splat(1.0F / 7);
  // Only a block that reaches black or white can gain from the ramp that has those besides.
  const Mask extreme = hn::Or(low <= step * Splat(0.25F), high >= Splat(255) - step * Splat(0.25F));
  if (quality != Quality::kBest && hn::AllFalse(kFloats, extreme)) return best;

  best = Measure<false>(values, best);
  for (std::size_t start = 1; start < kStarts[static_cast<std::size_t>(quality)]; ++start) {
    const Ramp ramp =
        Refit(values, mean, low + step * Splat(kInsets[start][0]), high - step * Splat(kInsets[start][1]));
    best = Better(best, Measure<false>(values, ramp));
  }

  Floats inner_low = high;
  Floats inner_high = low;
  for (const Floats& value : values) {
    inner_low = Select(value > step * Splat(0.25F), hn::Min(inner_low, value), inner_low);
    inner_high = Select(value < Splat(255) - step * Splat(0.25F), hn::Max(inner_high, value), inner_high);
  }
  Ramp six = Measure<true>(values, MakeRamp(inner_low, inner_high, 5));
  if (quality != Quality::kBest) six.error = Select(extreme, six.error, best.error);
  best = Better(best, six);
  if (quality != Quality::kBest) return best;

  const Ramp center = best;
  for (const float down : {-1.0F, 0.0F, 1.0F}) {
    for (const float up : {-1.0F, 0.0F, 1.0F}) {
      best = Better(best,
                    Measure<false>(values, MakeRamp(center.low + Splat(down), center.high + Splat(up), 7)));
    }
  }
  return best;
}

/// Sets the two words of each lane's block.
HWY_INLINE void PackRamp(const Floats (&values)[16], const Ramp& ramp, Words* words) {
  const Mask six = ramp.steps == Splat(5);
  const Floats per_step = (ramp.high - ramp.low) / ramp.steps;
  const Floats per_unit = Splat(1) / per_step;
  Words halves[2] = {SplatWord(0), SplatWord(0)};
  for (int i = 0; i < 16; ++i) {
    // A ramp of 8 is stored from its high end. Codes 0 and 1 are the ends, and the rest lie between.
    const Floats step = StepOf(values[i], ramp, per_unit);
    const Floats along = Select(six, step, ramp.steps - step);
    Floats code = Select(along == ramp.steps, Splat(1), along + hn::Min(along, Splat(1)));
    const Floats miss = hn::IfThenElseZero(six, hn::Abs(ramp.low + step * per_step - values[i]));
    code = Select(values[i] < miss, Splat(6), Select(Splat(255) - values[i] < miss, Splat(7), code));
    halves[i / 8] |= hn::ShiftLeftSame(ToWords(code), 3 * (i % 8));
  }
  const Floats ends = Select(six, ramp.low + ramp.high * Splat(256), ramp.high + ramp.low * Splat(256));
  words[0] = ToWords(ends) | hn::ShiftLeft<16>(halves[0]);
  words[1] = hn::ShiftRight<16>(halves[0]) | hn::ShiftLeft<8>(halves[1]);
}

void EncodeBc4(const BlockStrip& strip, int channel, Quality quality, BlockHalves out) {
  for (std::size_t first = 0; first < strip.count; first += kLanes) {
    const Blocks blocks = LoadBlocks(strip, first);
    Floats values[16];
    for (int i = 0; i < 16; ++i) values[i] = Channel(blocks.pixels[i], channel);
    Words words[2];
    PackRamp(values, FitRamp(values, quality), words);
    StoreHalves(words[0], words[1], strip, first, out);
  }
}

}  // namespace
}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {

void EncodeBc4Strip(const BlockStrip& strip, int channel, Quality quality, BlockHalves out) {
  GALLEY_DISPATCH(EncodeBc4)(strip, channel, quality, out);
}

}  // namespace galley
#endif
