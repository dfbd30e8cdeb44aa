// The planar mode of ETC2: a gradient through colours at the origin, four pixels to its right, and four below
// it.
#if defined(GALLEY_CODECS_ETC2_PLANE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ETC2_PLANE_INL_H
#undef GALLEY_CODECS_ETC2_PLANE_INL_H
#else
#define GALLEY_CODECS_ETC2_PLANE_INL_H
#endif

#include "codecs/etc2_block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::etc2 {

HWY_INLINE Candidate PackPlane(const Words (&origin)[3], const Words (&right)[3], const Words (&below)[3],
                               Floats error) {
  const Words high = Field(origin[0], 0, 6, 25) | Field(origin[1], 6, 1, 24) | Field(origin[1], 0, 6, 17) |
                     Field(origin[2], 5, 1, 16) | Field(origin[2], 3, 2, 11) | Field(origin[2], 0, 3, 7) |
                     Field(right[0], 1, 5, 2) | Field(right[0], 0, 1, 0);
  const Words low = hn::ShiftLeft<25>(right[1]) | hn::ShiftLeft<19>(right[2]) | hn::ShiftLeft<13>(below[0]) |
                    hn::ShiftLeft<6>(below[1]) | below[2];
  return {MarkMode(high, 2), low, error};
}

/// The least-squares plane of one channel, as its values at the origin, to the right and below.
HWY_INLINE void FitCorners(const Floats (&values)[16], Floats (&corners)[3]) {
  Floats columns[4];
  Floats rows[4];
  for (int k = 0; k < 4; ++k) {
    columns[k] = (values[4 * k] + values[4 * k + 1]) + (values[4 * k + 2] + values[4 * k + 3]);
    rows[k] = (values[k] + values[k + 4]) + (values[k + 8] + values[k + 12]);
  }
  const auto rise = [](const Floats(&sums)[4]) {
    return ExactMulAdd(sums[3] - sums[0], Splat(3), sums[2] - sums[1]) * Splat(0.1F);
  };
  const Floats mean = ((rows[0] + rows[1]) + (rows[2] + rows[3])) * Splat(1.0F / 16);
  corners[0] = mean - (rise(columns) + rise(rows)) * Splat(0.375F);
  corners[1] = corners[0] + rise(columns);
  corners[2] = corners[0] + rise(rows);
}

HWY_INLINE Floats ErrorOfPlane(const Floats (&values)[16], const Floats (&corners)[3]) {
  const Floats across = (corners[1] - corners[0]) * Splat(0.25F);
  const Floats down = (corners[2] - corners[0]) * Splat(0.25F);
  Floats errors[2] = {Splat(0), Splat(0)};
  for (int x = 0; x < 4; ++x) {
    // The decoder rounds halves up.
    const Floats top = ExactMulAdd(across, SplatWhole(x), corners[0] + Splat(0.125F));
    for (int y = 0; y < 4; ++y) {
      const Floats miss = Rounded(Clamped(ExactMulAdd(down, SplatWhole(y), top), 0, 255)) - values[4 * x + y];
      errors[y % 2] = ExactMulAdd(miss, miss, errors[y % 2]);
    }
  }
  return errors[0] + errors[1];
}

HWY_INLINE Candidate FitPlane(const Pixels& pixels) {
  Words codes[3][3];
  Floats error = Splat(0);
  for (int c = 0; c < 3; ++c) {
    const Precision precision = Precision::OfBits(c == 1 ? 7 : 6);
    Floats wanted[3];
    FitCorners(pixels.values[c], wanted);
    Floats corners[3];
    const auto round = [&](int corner, Floats lean) {
      const Floats code = precision.Code(wanted[corner] - lean);
      codes[corner][c] = ToWords(code);
      corners[corner] = precision.Value(code);
      return corners[corner] - wanted[corner];
    };
    // Each corner leans against the rounding of those before it, by their least-squares weights.
    const Floats origin_miss = round(0, Splat(0));
    const Floats right_miss = round(1, origin_miss * Splat(1.0F / 23));
    round(2, origin_miss * Splat(1.0F / 14) + right_miss * Splat(9.0F / 14));
    error += ErrorOfPlane(pixels.values[c], corners);
  }
  return PackPlane(codes[0], codes[1], codes[2], error);
}

}  // namespace galley::HWY_NAMESPACE::etc2
HWY_AFTER_NAMESPACE();

#endif
