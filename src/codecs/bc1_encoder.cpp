// BC1, with one block in each lane. Every block has four colours, so the same bytes serve as half of BC3.
#include <array>

#include "codecs/block_strip.h"
#include "codecs/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/bc1_encoder.cpp"
#include <hwy/foreach_target.h>

#include "codecs/covariance-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {
namespace {

constexpr std::array<float, 3> kLastCodes = {31, 63, 31};

/// How far inside a block's range each end of the line starts, in steps.
constexpr std::array<std::array<float, 2>, 7> kInsets = {
    {{0, 0}, {0.4F, 0.4F}, {0.45F, 0}, {0, 0.45F}, {-0.3F, -0.3F}, {-0.9F, 0}, {0, -0.9F}}};

struct Effort {
  std::size_t starts;  ///< Of kInsets.
  int rounds;          ///< More, from the best of those.
};
constexpr std::array<Effort, 3> kEfforts = {{{1, 0}, {2, 0}, {7, 3}}};

struct Line {
  Floats codes[2][3];
  Floats error;
};

HWY_INLINE Floats Code(Floats value, std::size_t c, float bias = 0) {
  return Rounded(Clamped(value * Splat(kLastCodes[c] / 255) + Splat(bias), 0, kLastCodes[c]));
}

/// Repeating the top bits below a code is a multiplication, rounded down.
HWY_INLINE Floats Value(Floats code, std::size_t c) {
  return Rounded(code * Splat(c == 1 ? 4.0625F : 8.25F) - Splat(0.49F));
}

/// Sets each pixel's step along the line, from 0 to 3, and the line's error.
HWY_INLINE void Project(const Planes& planes, Line& line, Floats (&steps)[16]) {
  Floats start[3];
  Floats third[3];
  for (std::size_t c = 0; c < 3; ++c) {
    start[c] = Value(line.codes[0][c], c);
    third[c] = (Value(line.codes[1][c], c) - start[c]) * Splat(1.0F / 3);
  }
  const Floats scale = Splat(1) / (Dot(third, third) + Splat(1e-3F));
  line.error = Splat(0);
  for (int i = 0; i < 16; ++i) {
    Floats miss[3];
    for (int c = 0; c < 3; ++c) miss[c] = planes.values[c][i] - start[c];
    steps[i] = Rounded(Clamped(Dot(miss, third) * scale, 0, 3));
    for (int c = 0; c < 3; ++c) miss[c] -= steps[i] * third[c];
    line.error += Dot(miss, miss);
  }
}

/// The least-squares line for `steps`. One end is rounded both ways, and the other makes up for it.
HWY_INLINE Line Solve(const Planes& planes, const Floats (&mean)[3], const Floats (&steps)[16]) {
  Floats sum = Splat(0);
  Floats squares = Splat(0);
  Floats products[3] = {Splat(0), Splat(0), Splat(0)};
  for (int i = 0; i < 16; ++i) {
    sum += steps[i];
    squares += steps[i] * steps[i];
    for (int c = 0; c < 3; ++c) products[c] += steps[i] * planes.values[c][i];
  }
  const Floats center = sum * Splat(1.0F / 16);
  const Floats to_slope = Splat(1) / hn::Max(squares - sum * center, Splat(0.5F));
  const Floats second_pull = squares * Splat(1.0F / 9) + Splat(0.05F);
  const Floats coupling = sum * Splat(1.0F / 3) - squares * Splat(1.0F / 9);
  const Floats first_pull = Splat(16) - sum * Splat(1.0F / 3) - coupling;
  const Floats follow = coupling / second_pull;

  Line line;
  for (std::size_t c = 0; c < 3; ++c) {
    const Floats slope = (products[c] - sum * mean[c]) * to_slope;
    const Floats ideal[2] = {mean[c] - slope * center, mean[c] + slope * (Splat(3) - center)};
    Floats least = Splat(1e30F);
    line.codes[0][c] = line.codes[1][c] = Splat(0);
    for (const float bias : {-0.45F, 0.45F}) {
      const Floats first = Code(ideal[0], c, bias);
      const Floats a = Value(first, c) - ideal[0];
      const Floats second = Code(ideal[1] - a * follow, c);
      const Floats b = Value(second, c) - ideal[1];
      const Floats cost = a * (a * first_pull + (b + b) * coupling) + b * b * second_pull;
      line.codes[0][c] = Select(cost < least, first, line.codes[0][c]);
      line.codes[1][c] = Select(cost < least, second, line.codes[1][c]);
      least = hn::Min(cost, least);
    }
  }
  return line;
}

/// For a flat block: the ends whose first step lands nearest to `mean`, which no one code can.
HWY_INLINE Line Straddle(const Floats (&mean)[3]) {
  Line line;
  for (std::size_t c = 0; c < 3; ++c) {
    Floats least = Splat(1e30F);
    line.codes[0][c] = line.codes[1][c] = Splat(0);
    for (const float bias : {0.0F, -1.0F, 1.0F}) {
      const Floats first = Code(mean[c], c, bias);
      const Floats wanted = mean[c] * Splat(3) - Value(first, c) * Splat(2);
      const Floats second = Code(wanted, c);
      const Floats miss = hn::Abs(Value(second, c) - wanted);
      line.codes[0][c] = Select(miss < least, first, line.codes[0][c]);
      line.codes[1][c] = Select(miss < least, second, line.codes[1][c]);
      least = hn::Min(miss, least);
    }
  }
  return line;
}

HWY_NOINLINE void Try(const Planes& planes, Line line, Line& best, Floats (&best_steps)[16]) {
  Floats steps[16];
  Project(planes, line, steps);
  const Mask better = line.error < best.error;
  for (int c = 0; c < 6; ++c)
    best.codes[c / 3][c % 3] = Select(better, line.codes[c / 3][c % 3], best.codes[c / 3][c % 3]);
  for (int i = 0; i < 16; ++i) best_steps[i] = Select(better, steps[i], best_steps[i]);
  best.error = hn::Min(line.error, best.error);
}

HWY_INLINE Line FitLine(const Planes& planes, const Effort& effort, Floats (&steps)[16]) {
  const Covariance<3> covariance = Center(SumMoments<3>(planes.values, nullptr));
  const Axis<3> axis = PrincipalAxis(covariance, 2);
  Floats places[16];
  Floats low = Splat(1e6F);
  Floats high = Splat(-1e6F);
  for (int i = 0; i < 16; ++i) {
    const Floats pixel[3] = {planes.values[0][i], planes.values[1][i], planes.values[2][i]};
    places[i] = Dot(pixel, axis.direction);
    low = hn::Min(low, places[i]);
    high = hn::Max(high, places[i]);
  }
  const Floats scale = Splat(1) / hn::Max(high - low, Splat(1e-2F));

  Line best = Straddle(covariance.mean);
  Project(planes, best, steps);
  for (std::size_t start = 0; start < effort.starts; ++start) {
    const auto [below, above] = kInsets[start];
    const Floats stretch = scale * Splat(3 + below + above);
    Floats first_steps[16];
    for (int i = 0; i < 16; ++i)
      first_steps[i] = Rounded(Clamped((places[i] - low) * stretch - Splat(below), 0, 3));
    Try(planes, Solve(planes, covariance.mean, first_steps), best, steps);
  }
  for (int round = 0; round < effort.rounds; ++round)
    Try(planes, Solve(planes, covariance.mean, steps), best, steps);
  return best;
}

void EncodeBc1(const BlockStrip& strip, Quality quality, BlockHalves out) {
  for (std::size_t first = 0; first < strip.count; first += kLanes) {
    Planes planes;
    Unpack(LoadBlocks(strip, first), planes);
    Floats steps[16];
    const Line line = FitLine(planes, kEfforts[static_cast<std::size_t>(quality)], steps);

    // The greater end comes first, or the block would have three colours. Equal ends leave every step 0.
    Floats ends[2];
    for (int e = 0; e < 2; ++e)
      ends[e] = line.codes[e][0] * Splat(2048) + line.codes[e][1] * Splat(32) + line.codes[e][2];
    const Floats mirror = hn::IfThenElseZero(ends[0] < ends[1], Splat(3));
    Words indices = SplatWord(0);
    for (int i = 0; i < 16; ++i) {
      const Floats step = hn::Abs(mirror - steps[i]);
      indices |= hn::ShiftLeftSame(
          ToWords(Select(step == Splat(3), Splat(1), step + hn::Min(step, Splat(1)))), 2 * i);
    }
    StoreHalves(ToWords(hn::Max(ends[0], ends[1])) | hn::ShiftLeft<16>(ToWords(hn::Min(ends[0], ends[1]))),
                indices, strip, first, out);
  }
}

}  // namespace
}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {

void EncodeBc1Strip(const BlockStrip& strip, Quality quality, BlockHalves out) {
  GALLEY_DISPATCH(EncodeBc1)(strip, quality, out);
}

}  // namespace galley
#endif
