// Ranks all 64 partitions by predicted error.
//
// A block's colours lie close to the plane of its two main axes. With each pixel a complex number z in that
// plane, a subset's spread along its best line less its spread across is |sum of (z - mean)^2|. So four sums
// and one square root give the error of a subset's best line, with no eigenvector.
#if defined(GALLEY_CODECS_BC7_PARTITIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_BC7_PARTITIONS_INL_H
#undef GALLEY_CODECS_BC7_PARTITIONS_INL_H
#else
#define GALLEY_CODECS_BC7_PARTITIONS_INL_H
#endif

#include <array>
#include <bit>

#include "codecs/bc7_predict-inl.h"
#include "formats/blocks/bc7_format.h"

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

struct FlatBlocks {
  PlaneSums rows[4][16];  ///< For each row, over each choice of its four pixels.
  Floats in_plane;        ///< The block's spread within the plane.
  Floats off_plane;
};

HWY_NOINLINE inline void Flatten(const Planes& planes, FlatBlocks& flat) {
  Covariance<4> covariance = Center(SumMoments<4>(planes.values, nullptr));
  const Floats trace = Trace(covariance);
  const Axis<4> first = PrincipalAxis(covariance, 3);
  for (int a = 0; a < 4; ++a) {
    for (int b = 0; b < 4; ++b) covariance.at[a][b] -= first.spread * first.direction[a] * first.direction[b];
  }
  const Axis<4> second = PrincipalAxis(covariance, 1);
  flat.in_plane = Splat(0);
  for (int row = 0; row < 4; ++row) {
    flat.rows[row][0] = {Splat(0), Splat(0), Splat(0), Splat(0)};
    for (int column = 0; column < 4; ++column) {
      Floats offset[4];
      for (int c = 0; c < 4; ++c) offset[c] = planes.values[c][4 * row + column] - covariance.mean[c];
      const Floats x = Dot(offset, first.direction);
      const Floats y = Dot(offset, second.direction);
      const PlaneSums pixel = {x, y, x * x - y * y, (x + x) * y};
      flat.in_plane += x * x + y * y;
      const int bit = 1 << column;
      for (int earlier = 0; earlier < bit; ++earlier)
        flat.rows[row][bit + earlier] = Plus(flat.rows[row][earlier], pixel);
    }
  }
  flat.off_plane = hn::Max(trace - flat.in_plane, Splat(0));
}

HWY_INLINE PlaneSums SumOver(const FlatBlocks& flat, std::int32_t members) {
  return Plus(Plus(flat.rows[0][members & 15], flat.rows[1][members >> 4 & 15]),
              Plus(flat.rows[2][members >> 8 & 15], flat.rows[3][members >> 12 & 15]));
}

/// For each partition, one over the size of each subset.
template <int Subsets>
inline constexpr auto kSubsetShares = [] {
  std::array<std::array<float, Subsets>, 64> shares{};
  for (std::size_t number = 0; number < 64; ++number) {
    int rest = 16;
    for (int s = 1; s < Subsets; ++s) {
      const int size = std::popcount(static_cast<std::uint16_t>(SubsetTable(Subsets, s)[number]));
      shares[number][static_cast<std::size_t>(s)] = 1 / static_cast<float>(size);
      rest -= size;
    }
    shares[number][0] = 1 / static_cast<float>(rest);
  }
  return shares;
}();

/// `fine` ranks for 3-bit indices and `coarse` for 2-bit. Neither counts endpoint noise.
template <int Subsets, std::uint32_t Partitions = 64>
HWY_NOINLINE void RankPartitions(const Planes& planes, Ranking& fine, Ranking& coarse) {
  // Of three subsets, only the first 16 partitions can have 3-bit indices.
  constexpr std::uint32_t kFinePartitions = Subsets == 2 ? 64 : 16;
  // More lines also follow more of what lies off the plane.
  constexpr float kOffPlaneLeft = Subsets == 2 ? 0.75F : 0.55F;
  FlatBlocks flat;
  Flatten(planes, flat);
  const PlaneSums whole = SumOver(flat, 0xffff);
  const Floats base = flat.off_plane * Splat(kOffPlaneLeft) + Splat(1);
  for (std::uint32_t number = 0; number < Partitions; ++number) {
    PlaneSums sums[Subsets];
    sums[0] = whole;
    for (int s = 1; s < Subsets; ++s) {
      sums[s] = SumOver(flat, SubsetTable(Subsets, s)[number]);
      sums[0] = Minus(sums[0], sums[s]);
    }
    Floats within = flat.in_plane;
    Floats elongation = Splat(0);
    for (std::size_t s = 0; s < Subsets; ++s) {
      const Floats share = Splat(kSubsetShares<Subsets>[number][s]);
      const Floats mean_x = sums[s].x * share;
      const Floats xx = mean_x * sums[s].x;
      const Floats yy = sums[s].y * share * sums[s].y;
      const Floats real = sums[s].real - (xx - yy);
      const Floats imaginary = sums[s].imaginary - (mean_x + mean_x) * sums[s].y;
      within -= xx + yy;
      elongation += hn::Sqrt(real * real + imaginary * imaginary);
    }
    const Floats along = (within + elongation) * Splat(0.5F);
    const Floats across = base + (within - along);
    if (number < kFinePartitions) fine.Offer(across + along * Splat(kLossOf3Bits), number);
    coarse.Offer(across + along * Splat(kLossOf2Bits), number);
  }
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
