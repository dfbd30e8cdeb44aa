// Predicts each mode's error from a block's covariance, without fitting it.
//
// The error has three parts: the spread that lies off the line, a share of the spread along it that depends
// on the number of indices, and noise from rounding the endpoints.
#if defined(GALLEY_CODECS_BC7_PREDICT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_BC7_PREDICT_INL_H
#undef GALLEY_CODECS_BC7_PREDICT_INL_H
#else
#define GALLEY_CODECS_BC7_PREDICT_INL_H
#endif

#include "codecs/bc7_effort.h"
#include "codecs/covariance-inl.h"
#include "codecs/ranking-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

/// The share of a line's spread that is lost between its steps.
inline constexpr float kLossOf2Bits = 0.06F;
inline constexpr float kLossOf3Bits = 0.014F;
inline constexpr float kLossOf4Bits = 0.0035F;

/// What rounding endpoints to `bits` adds to one channel of a block. A parity bit counts for about half.
constexpr float EndpointNoise(int bits, bool parity = false) {
  const auto step = static_cast<float>(256 >> bits);
  return step * step * (parity ? 0.35F : 0.55F);
}

using Ranking = BasicRanking<kMaxRanks, 64>;

/// `rankings` is indexed by Bc7Shape, from kMode6 to kMode4FineColor.
HWY_NOINLINE inline void PredictOneSubset(const Blocks& blocks, Mask opaque, Ranking (&rankings)[4]) {
  Planes planes;
  Unpack(blocks, planes);
  const Covariance<4> all = Center(SumMoments<4>(planes.values, nullptr));
  const Floats trace = Trace(all);
  const Floats along = PrincipalAxis(all, 1).spread;
  // An opaque block has no say in mode 6's parity bits.
  const Floats noise = Select(opaque, Splat(3 * EndpointNoise(7)), Splat(4 * EndpointNoise(7, true)));
  rankings[0].Offer(trace - along * Splat(1 - kLossOf4Bits) + noise, 0);

  for (std::uint32_t rotation = 0; rotation < 4; ++rotation) {
    const std::uint32_t apart = (rotation + 3) % 4;
    Covariance<3> rest;
    for (std::uint32_t a = 0; a < 3; ++a) {
      for (std::uint32_t b = 0; b < 3; ++b) rest.at[a][b] = all.at[a == apart ? 3 : a][b == apart ? 3 : b];
    }
    const Floats color = PrincipalAxis(rest, 0).spread;
    const Floats scalar = all.at[apart][apart];
    // Every precision holds 255 exactly, so opaque alpha adds no noise.
    const Floats colors = rotation == 0 ? Splat(3) : Select(opaque, Splat(2), Splat(3));
    const Floats scalars = rotation == 0 ? Select(opaque, Splat(0), Splat(1)) : Splat(1);
    const Floats off_line = Trace(rest) - color;
    const Floats mode5 = off_line + colors * Splat(EndpointNoise(7)) + scalars * Splat(EndpointNoise(8));
    const Floats mode4 = off_line + colors * Splat(EndpointNoise(5)) + scalars * Splat(EndpointNoise(6));
    rankings[1].Offer(mode5 + (color + scalar) * Splat(kLossOf2Bits), rotation);
    rankings[2].Offer(mode4 + color * Splat(kLossOf2Bits) + scalar * Splat(kLossOf3Bits), rotation);
    rankings[3].Offer(mode4 + color * Splat(kLossOf3Bits) + scalar * Splat(kLossOf2Bits), rotation);
  }
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
