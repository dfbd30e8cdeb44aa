// The spread of a set of colours, from which lines are fitted and errors predicted.
#if defined(GALLEY_CODECS_COVARIANCE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_COVARIANCE_INL_H
#undef GALLEY_CODECS_COVARIANCE_INL_H
#else
#define GALLEY_CODECS_COVARIANCE_INL_H
#endif

#include "codecs/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

/// `values[c][i]` is channel `c` of pixel `i`.
struct Planes {
  Floats values[4][16];
};

HWY_INLINE void Unpack(const Blocks& blocks, Planes& planes) {
  for (int i = 0; i < 16; ++i) {
    for (int c = 0; c < 4; ++c) planes.values[c][i] = Channel(blocks.pixels[i], c);
  }
}

template <int Channels>
HWY_INLINE Floats Dot(const Floats (&a)[Channels], const Floats (&b)[Channels]) {
  Floats sum = a[0] * b[0];
  for (int c = 1; c < Channels; ++c) sum += a[c] * b[c];
  return sum;
}

/// Sums of products about the mean, not divided by the count, so that they are in units of squared error.
template <int Channels>
struct Covariance {
  Floats mean[Channels];
  Floats at[Channels][Channels];
};

template <int Channels>
HWY_INLINE Floats Trace(const Covariance<Channels>& covariance) {
  Floats sum = covariance.at[0][0];
  for (int c = 1; c < Channels; ++c) sum += covariance.at[c][c];
  return sum;
}

/// Raw sums. For 8-bit pixels they are whole numbers below 2^24, so adding and subtracting them is exact.
template <int Channels>
struct Moments {
  Floats count;
  Floats sum[Channels];
  Floats products[Channels][Channels];  ///< The upper triangle.
};

/// Sums over those of the first `count` pixels that `members` marks, or over all of them if it is null.
template <int Channels, std::size_t Pixels>
HWY_INLINE Moments<Channels> SumMoments(const Floats (*values)[Pixels], const Mask* members,
                                        int count = Pixels) {
  Moments<Channels> moments;
  moments.count = Splat(0);
  for (int a = 0; a < Channels; ++a) {
    moments.sum[a] = Splat(0);
    for (int b = a; b < Channels; ++b) moments.products[a][b] = Splat(0);
  }
  for (int i = 0; i < count; ++i) {
    moments.count += members != nullptr ? hn::IfThenElseZero(members[i], Splat(1)) : Splat(1);
    for (int a = 0; a < Channels; ++a) {
      const Floats value = members != nullptr ? hn::IfThenElseZero(members[i], values[a][i]) : values[a][i];
      moments.sum[a] += value;
      for (int b = a; b < Channels; ++b) moments.products[a][b] += value * values[b][i];
    }
  }
  return moments;
}

template <int Channels>
HWY_INLINE void Remove(Moments<Channels>& whole, const Moments<Channels>& part) {
  whole.count -= part.count;
  for (int a = 0; a < Channels; ++a) {
    whole.sum[a] -= part.sum[a];
    for (int b = a; b < Channels; ++b) whole.products[a][b] -= part.products[a][b];
  }
}

template <int Channels>
HWY_INLINE Covariance<Channels> Center(const Moments<Channels>& moments) {
  Covariance<Channels> covariance;
  const Floats share = Splat(1) / moments.count;
  for (int a = 0; a < Channels; ++a) {
    covariance.mean[a] = moments.sum[a] * share;
    for (int b = a; b < Channels; ++b) {
      covariance.at[a][b] =
          (moments.products[a][b] * moments.count - moments.sum[a] * moments.sum[b]) * share;
      covariance.at[b][a] = covariance.at[a][b];
    }
  }
  return covariance;
}

template <int Channels>
struct Axis {
  Floats direction[Channels];  ///< Of unit length, or zero where there is no spread.
  Floats spread;               ///< The part of the trace that lies along it.
};

/// Power iteration from the widest channel's row, which cannot be at right angles to that channel's spread.
template <int Channels>
HWY_INLINE Axis<Channels> PrincipalAxis(const Covariance<Channels>& covariance, int iterations) {
  Floats widest = covariance.at[0][0];
  Floats guess[Channels];
  for (int c = 0; c < Channels; ++c) guess[c] = covariance.at[0][c];
  for (int row = 1; row < Channels; ++row) {
    const Mask wider = covariance.at[row][row] > widest;
    widest = hn::Max(widest, covariance.at[row][row]);
    for (int c = 0; c < Channels; ++c) guess[c] = Select(wider, covariance.at[row][c], guess[c]);
  }
  const Floats scale = hn::IfThenElseZero(widest > Splat(0.1F), Splat(1) / hn::Max(widest, Splat(0.1F)));
  Axis<Channels> axis;
  for (int c = 0; c < Channels; ++c) axis.direction[c] = guess[c] * scale;
  for (int i = 0; i < iterations; ++i) {
    for (int c = 0; c < Channels; ++c) guess[c] = Dot(covariance.at[c], axis.direction);
    for (int c = 0; c < Channels; ++c) axis.direction[c] = guess[c] * scale;
  }
  const Floats to_unit = Splat(1) / hn::Sqrt(Dot(axis.direction, axis.direction) + Splat(1e-12F));
  for (int c = 0; c < Channels; ++c) axis.direction[c] *= to_unit;
  for (int c = 0; c < Channels; ++c) guess[c] = Dot(covariance.at[c], axis.direction);
  axis.spread = Dot(guess, axis.direction);
  return axis;
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
