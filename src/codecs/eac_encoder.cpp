// EAC, with one block in each lane: the alpha of ETC2, and each channel of RG11.
//
// A block has a base, a multiplier and a table. Its eight values are symmetric about half a multiplier below
// the base.
#include "codecs/block_strip.h"
#include "codecs/dispatch.h"
#include "codecs/etc2_format.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/eac_encoder.cpp"
#include <hwy/foreach_target.h>

#include "codecs/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {
namespace {

struct Ramp {
  Floats base;
  Floats multiplier;
  Floats table;
  Floats sizes[4];  ///< Distances from the centre.
  Floats error;

  HWY_INLINE Floats Center() const { return base - multiplier * Splat(0.5F); }
};

HWY_INLINE void Try(const Floats (&values)[16], Floats middle, Floats multiplier, std::size_t table,
                    Ramp& best) {
  Ramp ramp = {Rounded(Clamped(middle + multiplier * Splat(0.5F), 0, 255)), multiplier,
               Splat(static_cast<float>(table))};
  for (std::size_t k = 0; k < 4; ++k)
    ramp.sizes[k] = multiplier * Splat(static_cast<float>(kEacSteps[table][k]) - 0.5F);
  ramp.error = Splat(0);
  const Floats center = ramp.Center();
  for (const Floats& value : values) {
    const Floats size = hn::Abs(value - center);
    Floats miss = hn::Abs(size - ramp.sizes[0]);
    for (int k = 1; k < 4; ++k) miss = hn::Min(miss, hn::Abs(size - ramp.sizes[k]));
    ramp.error += miss * miss;
  }
  const Mask better = ramp.error < best.error;
  best.base = Select(better, ramp.base, best.base);
  best.multiplier = Select(better, ramp.multiplier, best.multiplier);
  best.table = Select(better, ramp.table, best.table);
  for (int k = 0; k < 4; ++k) best.sizes[k] = Select(better, ramp.sizes[k], best.sizes[k]);
  best.error = hn::Min(ramp.error, best.error);
}

HWY_INLINE Ramp FitRamp(const Floats (&values)[16], Quality quality) {
  Floats low = values[0];
  Floats high = values[0];
  for (const Floats& value : values) {
    low = hn::Min(low, value);
    high = hn::Max(high, value);
  }
  Ramp best = {Splat(0), Splat(1), Splat(0), {Splat(0), Splat(0), Splat(0), Splat(0)}, Splat(1e30F)};
  // Table 13, the only one that holds a flat block exactly, is among those that `fast` tries.
  for (std::size_t table = quality == Quality::kFast ? 1 : 0; table < 16;
       table += quality == Quality::kFast ? 2 : 1) {
    const Floats multiplier = (high - low) * Splat(1 / static_cast<float>(2 * kEacSteps[table][3] - 1));
    const Floats middle = (low + high) * Splat(0.5F);
    const int reach = quality == Quality::kBest ? 1 : 0;
    for (int shift = -reach; shift <= reach; ++shift) {
      for (int wider = 0; wider <= reach; ++wider) {
        const Floats whole =
            Rounded(Clamped(multiplier + Splat(reach == 0 ? 0 : static_cast<float>(wider) - 0.5F), 1, 15));
        Try(values, middle + whole * Splat(static_cast<float>(shift)), whole, table, best);
      }
    }
  }
  return best;
}

void EncodeEac(const BlockStrip& strip, int channel, Quality quality, BlockHalves out) {
  for (std::size_t first = 0; first < strip.count; first += kLanes) {
    const Blocks blocks = LoadBlocks(strip, first);
    Floats values[16];
    for (int i = 0; i < 16; ++i) {
      // An 11-bit channel decodes to eight times the value, plus four, out of 2047.
      const Floats value = Channel(blocks.pixels[i], channel);
      values[EtcPlace(i)] = channel == 3 ? value : value * Splat(2047.0F / 255 / 8) - Splat(0.5F);
    }
    const Ramp ramp = FitRamp(values, quality);

    Words halves[2] = {SplatWord(0), SplatWord(0)};
    for (int i = 0; i < 16; ++i) {
      const Floats offset = values[i] - ramp.Center();
      Floats index = hn::IfThenElseZero(offset > Splat(0), Splat(4));
      for (int k = 0; k < 3; ++k)
        index += hn::IfThenElseZero(hn::Abs(offset) * Splat(2) > ramp.sizes[k] + ramp.sizes[k + 1], Splat(1));
      halves[i / 8] |= hn::ShiftLeftSame(ToWords(index), 21 - 3 * (i % 8));
    }
    const Words head = ToWords(ramp.base * Splat(256) + ramp.multiplier * Splat(16) + ramp.table);
    StoreHalves(SwapBytes(hn::ShiftLeft<16>(head) | hn::ShiftRight<8>(halves[0])),
                SwapBytes(hn::ShiftLeft<24>(halves[0]) | halves[1]), strip, first, out);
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
