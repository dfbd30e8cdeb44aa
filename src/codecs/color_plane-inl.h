// Predicts how well lines fit the subsets of a partition, from four sums over each subset.
//
// A block's colours lie close to the plane of its two main axes. With each pixel a complex number z in that
// plane, a subset's spread along its best line less its spread across is |sum of (z - mean)^2|. So four sums
// and one square root give the error of a subset's best line, with no eigenvector.
#if defined(GALLEY_CODECS_COLOR_PLANE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_COLOR_PLANE_INL_H
#undef GALLEY_CODECS_COLOR_PLANE_INL_H
#else
#define GALLEY_CODECS_COLOR_PLANE_INL_H
#endif

#include "codecs/covariance-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

/// Sums of z and of z squared.
struct PlaneSums {
  Floats x;
  Floats y;
  Floats real;
  Floats imaginary;
};

HWY_INLINE PlaneSums Plus(const PlaneSums& a, const PlaneSums& b) {
  return {a.x + b.x, a.y + b.y, a.real + b.real, a.imaginary + b.imaginary};
}

HWY_INLINE PlaneSums Minus(const PlaneSums& a, const PlaneSums& b) {
  return {a.x - b.x, a.y - b.y, a.real - b.real, a.imaginary - b.imaginary};
}

struct ColorPlane {
  Floats mean[4];
  Axis<4> first;
  Axis<4> second;
  Floats trace;  ///< The block's whole spread, within the plane and off it.
};

HWY_INLINE ColorPlane PlaneOf(Covariance<4> covariance) {
  ColorPlane plane;
  plane.trace = Trace(covariance);
  plane.first = PrincipalAxis(covariance, 3);
  for (int a = 0; a < 4; ++a) {
    plane.mean[a] = covariance.mean[a];
    for (int b = 0; b < 4; ++b)
      covariance.at[a][b] -= plane.first.spread * plane.first.direction[a] * plane.first.direction[b];
  }
  plane.second = PrincipalAxis(covariance, 1);
  return plane;
}

/// Returns the sums over pixel `i` alone.
template <std::size_t Pixels>
HWY_INLINE PlaneSums Place(const ColorPlane& plane, const Floats (&values)[4][Pixels], int i) {
  Floats offset[4];
  for (int c = 0; c < 4; ++c) offset[c] = values[c][i] - plane.mean[c];
  const Floats x = Dot(offset, plane.first.direction);
  const Floats y = Dot(offset, plane.second.direction);
  return {x, y, x * x - y * y, (x + x) * y};
}

/// The spread of pixels about the means of their subsets. It starts as the block's spread within the plane.
struct SubsetSpread {
  /// `share` is one over the subset's number of pixels.
  HWY_INLINE void Add(const PlaneSums& sums, float share) {
    const Floats mean_x = sums.x * Splat(share);
    const Floats xx = mean_x * sums.x;
    const Floats yy = sums.y * Splat(share) * sums.y;
    const Floats real = sums.real - (xx - yy);
    const Floats imaginary = sums.imaginary - (mean_x + mean_x) * sums.y;
    within -= xx + yy;
    elongation += hn::Sqrt(real * real + imaginary * imaginary);
  }

  /// These return the parts of the spread that lie along each subset's best line, and across it.
  HWY_INLINE Floats Along() const { return (within + elongation) * Splat(0.5F); }
  HWY_INLINE Floats Across() const { return within - Along(); }

  Floats within;
  Floats elongation;
};

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
