// Ranks all 64 partitions by predicted error, from the sums that color_plane-inl.h describes.
#if defined(GALLEY_CODECS_BC7_PARTITIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_BC7_PARTITIONS_INL_H
#undef GALLEY_CODECS_BC7_PARTITIONS_INL_H
#else
#define GALLEY_CODECS_BC7_PARTITIONS_INL_H
#endif

#include <array>
#include <bit>

#include "codecs/bc7_predict-inl.h"
#include "codecs/color_plane-inl.h"
#include "formats/blocks/bc7_format.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

struct FlatBlocks {
  PlaneSums rows[4][16];  ///< For each row, over each choice of its four pixels.
  Floats in_plane;        ///< The block's spread within the plane.
  Floats off_plane;
};

HWY_NOINLINE inline void Flatten(const Planes& planes, FlatBlocks& flat) {
  const ColorPlane plane = PlaneOf(Center(SumMoments<4>(planes.values, nullptr)));
  flat.in_plane = Splat(0);
  for (int row = 0; row < 4; ++row) {
    flat.rows[row][0] = {Splat(0), Splat(0), Splat(0), Splat(0)};
    for (int column = 0; column < 4; ++column) {
      const PlaneSums pixel = Place(plane, planes.values, 4 * row + column);
      flat.in_plane += pixel.x * pixel.x + pixel.y * pixel.y;
      const int bit = 1 << column;
      for (int earlier = 0; earlier < bit; ++earlier)
        flat.rows[row][bit + earlier] = Plus(flat.rows[row][earlier], pixel);
    }
  }
  flat.off_plane = hn::Max(plane.trace - flat.in_plane, Splat(0));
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
    SubsetSpread spread = {flat.in_plane, Splat(0)};
    for (std::size_t s = 0; s < Subsets; ++s) spread.Add(sums[s], kSubsetShares<Subsets>[number][s]);
    const Floats along = spread.Along();
    const Floats across = base + spread.Across();
    if (number < kFinePartitions) fine.Offer(across + along * Splat(kLossOf3Bits), number);
    coarse.Offer(across + along * Splat(kLossOf2Bits), number);
  }
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
