// ETC2 colour, with one block in each lane: two halves side by side, two stacked, or a plane.
#include "codecs/block_strip.h"
#include "codecs/dispatch.h"
#include "codecs/etc2_format.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/etc2_encoder.cpp"
#include <hwy/foreach_target.h>

#include "codecs/covariance-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {
namespace {

struct Candidate {
  Words high;
  Words low;
  Floats error;
};

HWY_INLINE void KeepBetter(const Candidate& trial, Candidate& best) {
  const Mask better = trial.error < best.error;
  best = {Select(better, trial.high, best.high), Select(better, trial.low, best.low),
          hn::Min(trial.error, best.error)};
}

HWY_INLINE Floats Code(Floats value, int bits) {
  const auto last = static_cast<float>((1 << bits) - 1);
  return Rounded(Clamped(value * Splat(last / 255), 0, last));
}

/// Repeating the top bits below a code is a multiplication, rounded down.
HWY_INLINE Floats Value(Floats code, int bits) {
  const auto levels = static_cast<float>(1 << bits);
  return Rounded(code * Splat(256 / levels + 256 / (levels * levels)) - Splat(255.0F / 512));
}

constexpr int PixelOf(bool stacked, int half, int k) {
  return stacked ? 8 * half + k : k / 2 * 4 + 2 * half + k % 2;
}

/// Chooses the table and indices of one half, and moves `wanted` to the base colour that suits those best.
HWY_INLINE void FitHalf(const Planes& planes, bool stacked, int half, const Floats (&base)[3],
                        Floats (&wanted)[3], Candidate& candidate) {
  Floats offsets[8];
  for (int k = 0; k < 8; ++k) {
    const int i = PixelOf(stacked, half, k);
    offsets[k] =
        (planes.values[0][i] + planes.values[1][i] + planes.values[2][i] - (base[0] + base[1] + base[2])) *
        Splat(1.0F / 3);
  }
  Floats least = Splat(1e30F);
  Floats table = Splat(0);
  Floats steps[2] = {Splat(0), Splat(0)};
  for (std::size_t number = 0; number < kEtcSteps.size(); ++number) {
    const Floats small = Splat(static_cast<float>(kEtcSteps[number][0]));
    const Floats large = Splat(static_cast<float>(kEtcSteps[number][1]));
    Floats error = Splat(0);
    for (const Floats& offset : offsets) {
      const Floats miss =
          hn::Abs(hn::Abs(offset) - (small + large) * Splat(0.5F)) - (large - small) * Splat(0.5F);
      error += miss * miss;
    }
    const Mask better = error < least;
    table = Select(better, Splat(static_cast<float>(number)), table);
    steps[0] = Select(better, small, steps[0]);
    steps[1] = Select(better, large, steps[1]);
    least = hn::Min(error, least);
  }
  candidate.high |= hn::ShiftLeftSame(ToWords(table), 5 - 3 * half);

  // The decoder clamps each channel, so indices are chosen against the colours that it will give.
  Floats palette[4][3];
  for (int index = 0; index < 4; ++index) {
    for (int c = 0; c < 3; ++c)
      palette[index][c] = Clamped(index < 2 ? base[c] + steps[index] : base[c] - steps[index - 2], 0, 255);
  }
  Floats missed[3] = {Splat(0), Splat(0), Splat(0)};
  for (int k = 0; k < 8; ++k) {
    const int i = PixelOf(stacked, half, k);
    const Mask down = offsets[k] < Splat(0);
    Floats misses[2][3];
    for (int size = 0; size < 2; ++size) {
      for (int c = 0; c < 3; ++c)
        misses[size][c] = planes.values[c][i] - Select(down, palette[size + 2][c], palette[size][c]);
    }
    const Floats errors[2] = {Dot(misses[0], misses[0]), Dot(misses[1], misses[1])};
    const Mask large = errors[1] < errors[0];
    candidate.error += hn::Min(errors[0], errors[1]);
    candidate.low |= Select(large, SplatWord(1U << EtcPlace(i)), SplatWord(0)) |
                     Select(down, SplatWord(0x10000U << EtcPlace(i)), SplatWord(0));
    for (int c = 0; c < 3; ++c) missed[c] += Select(large, misses[1][c], misses[0][c]);
  }
  for (int c = 0; c < 3; ++c) wanted[c] = base[c] + missed[c] * Splat(1.0F / 8);
}

/// Base colours have five bits if they are close, and else four.
HWY_NOINLINE Candidate FitHalves(const Planes& planes, bool stacked, Floats (&wanted)[2][3]) {
  Floats fine[2][3];
  Mask close = hn::FirstN(kFloats, kLanes);
  for (int c = 0; c < 3; ++c) {
    for (int half = 0; half < 2; ++half) fine[half][c] = Code(wanted[half][c], 5);
    close = hn::And(close, hn::Abs(fine[1][c] - fine[0][c] + Splat(0.5F)) < Splat(4));
  }
  Candidate candidate = {Select(close, SplatWord(2), SplatWord(0)) | SplatWord(stacked ? 1 : 0), SplatWord(0),
                         Splat(0)};
  Floats bases[2][3];
  for (int c = 0; c < 3; ++c) {
    const Floats coarse[2] = {Code(wanted[0][c], 4), Code(wanted[1][c], 4)};
    for (int half = 0; half < 2; ++half)
      bases[half][c] = Select(close, Value(fine[half][c], 5), coarse[half] * Splat(17));
    const Words delta = ToWords(fine[1][c] - fine[0][c] + Splat(32)) & SplatWord(7);
    const Words byte =
        Select(close, ToWords(fine[0][c] * Splat(8)) | delta, ToWords(coarse[0] * Splat(16) + coarse[1]));
    candidate.high |= hn::ShiftLeftSame(byte, 24 - 8 * c);
  }
  for (int half = 0; half < 2; ++half) FitHalf(planes, stacked, half, bases[half], wanted[half], candidate);
  return candidate;
}

/// A plane is marked by a blue difference that overflows, while red and green do not.
HWY_INLINE Candidate PackPlane(const Words (&origin)[3], const Words (&right)[3], const Words (&below)[3],
                               Floats error) {
  const auto bits = [](Words value, int low, std::uint32_t mask, int to) {
    return hn::ShiftLeftSame(hn::ShiftRightSame(value, low) & SplatWord(mask), to);
  };
  Words high = bits(origin[0], 0, 63, 25) | bits(origin[1], 6, 1, 24) | bits(origin[1], 0, 63, 17) |
               bits(origin[2], 5, 1, 16) | bits(origin[2], 3, 3, 11) | bits(origin[2], 0, 7, 7) |
               bits(right[0], 1, 31, 2) | SplatWord(2) | bits(right[0], 0, 1, 0);
  high |= bits(high, 26, 1, 31) | bits(high, 18, 1, 23);
  const Mask is_small = ToFloats(bits(origin[2], 3, 3, 0) + bits(origin[2], 1, 3, 0)) < Splat(4);
  high |= Select(is_small, SplatWord(1U << 10U), SplatWord(7U << 13U));
  return {high,
          bits(right[1], 0, 127, 25) | bits(right[2], 0, 63, 19) | bits(below[0], 0, 63, 13) |
              bits(below[1], 0, 127, 6) | below[2],
          error};
}

HWY_NOINLINE Candidate FitPlane(const Planes& planes) {
  Words codes[3][3];
  Floats error = Splat(0);
  for (int c = 0; c < 3; ++c) {
    Floats mean = Splat(0);
    Floats slopes[2] = {Splat(0), Splat(0)};
    for (int i = 0; i < 16; ++i) {
      const int row = i / 4;
      mean += planes.values[c][i] * Splat(1.0F / 16);
      slopes[0] += planes.values[c][i] * Splat((static_cast<float>(i % 4) - 1.5F) / 20);
      slopes[1] += planes.values[c][i] * Splat((static_cast<float>(row) - 1.5F) / 20);
    }
    const int bits = c == 1 ? 7 : 6;
    const Floats origin = mean - (slopes[0] + slopes[1]) * Splat(1.5F);
    Floats values[3];
    for (int corner = 0; corner < 3; ++corner) {
      // The far corners lean a little against the origin's rounding.
      const Floats code = Code(
          corner == 0 ? origin : origin + slopes[corner - 1] * Splat(4) - (values[0] - origin) * Splat(0.04F),
          bits);
      codes[corner][c] = ToWords(code);
      values[corner] = Value(code, bits);
    }
    for (int i = 0; i < 16; ++i) {
      const int row = i / 4;
      const Floats value = values[0] + (values[1] - values[0]) * Splat(static_cast<float>(i % 4) / 4) +
                           (values[2] - values[0]) * Splat(static_cast<float>(row) / 4);
      const Floats miss = Rounded(Clamped(value + Splat(0.1F), 0, 255)) - planes.values[c][i];
      error += miss * miss;
    }
  }
  return PackPlane(codes[0], codes[1], codes[2], error);
}

void EncodeEtc2(const BlockStrip& strip, Quality quality, BlockHalves out) {
  const int rounds = quality == Quality::kFast ? 1 : quality == Quality::kNormal ? 2 : 5;
  for (std::size_t first = 0; first < strip.count; first += kLanes) {
    Planes planes;
    Unpack(LoadBlocks(strip, first), planes);
    Candidate best = FitPlane(planes);
    for (const bool stacked : {false, true}) {
      Floats wanted[2][3];
      for (int n = 0; n < 6; ++n) {
        Floats sum = Splat(0);
        for (int k = 0; k < 8; ++k) sum += planes.values[n % 3][PixelOf(stacked, n / 3, k)];
        wanted[n / 3][n % 3] = sum * Splat(1.0F / 8);
      }
      for (int round = 0; round < rounds; ++round) KeepBetter(FitHalves(planes, stacked, wanted), best);
    }
    StoreHalves(SwapBytes(best.high), SwapBytes(best.low), strip, first, out);
  }
}

}  // namespace
}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {

void EncodeEtc2Strip(const BlockStrip& strip, Quality quality, BlockHalves out) {
  GALLEY_DISPATCH(EncodeEtc2)(strip, quality, out);
}

}  // namespace galley
#endif
