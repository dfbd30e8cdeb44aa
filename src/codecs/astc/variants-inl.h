// Ranks the partitions of a block, and its channels for a second plane, by a rough error.
#if defined(GALLEY_CODECS_ASTC_VARIANTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ASTC_VARIANTS_INL_H
#undef GALLEY_CODECS_ASTC_VARIANTS_INL_H
#else
#define GALLEY_CODECS_ASTC_VARIANTS_INL_H
#endif

#include "codecs/astc/sketch-inl.h"
#include "codecs/color_plane-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::astc {

using VariantRanking = BasicRanking<kMostRanks, 1024>;

/// A channel's rough error is the spread that the other channels leave off their line, and the share
/// `along_loss` of the spread along both planes.
HWY_NOINLINE inline void RankChannels(const Texels& texels, const Moments<4>& moments, Floats along_loss,
                                      VariantRanking& ranking) {
  const Covariance<4> whole = Center(moments);
  const int first = texels.content == Content::kRedGreen ? 3 : 0;
  for (int apart = first; apart < 4; ++apart) {
    const Mask varies = whole.at[apart][apart] > Splat(0.1F);
    if (!Any(varies)) continue;
    Mask channels[4];
    for (int c = 0; c < 4; ++c) channels[c] = hn::FirstN(kFloats, c == apart ? kLanes : 0);
    const Covariance<4> rest = Without(whole, channels);
    const Floats along = PrincipalAxis(rest, 1).spread;
    const Floats error =
        hn::Max(Trace(rest) - along, Splat(0)) + (along + whole.at[apart][apart]) * along_loss;
    ranking.Offer(Select(varies, error + Splat(1), Splat(kNever)), static_cast<std::uint32_t>(apart));
  }
}

/// A partition's rough error is the spread across its subsets' lines, and the share `along_loss` of that
/// along them.
template <std::size_t Subsets>
HWY_NOINLINE void RankPatterns(const Texels& texels, const Moments<4>& moments, const PatternWalk& walk,
                               Floats along_loss, VariantRanking& ranking) {
  const ColorPlane plane = PlaneOf(Center(moments));
  const PlaneSums nothing = {Splat(0), Splat(0), Splat(0), Splat(0)};
  PlaneSums of_texel[kMostTexels];
  PlaneSums whole = nothing;
  Floats in_plane = Splat(0);
  for (int i = 0; i < texels.count; ++i) {
    of_texel[i] = Place(plane, texels.values, i);
    whole = Plus(whole, of_texel[i]);
    in_plane += of_texel[i].x * of_texel[i].x + of_texel[i].y * of_texel[i].y;
  }
  const Floats base = hn::Max(plane.trace - in_plane, Splat(0)) * Splat(kOffPlaneLeft) + Splat(1);

  PlaneSums sums[Subsets - 1];
  for (PlaneSums& sum : sums) sum = nothing;
  const std::uint8_t* const moves = walk.moves.data();
  std::size_t move = 0;
  std::uint32_t number = 0;
  for (const PatternWalk::Step& step : walk.steps) {
    SubsetSpread spread = {in_plane, Splat(0)};
    PlaneSums rest = whole;
    for (std::size_t s = 0; s + 1 < Subsets; ++s) {
      for (; move < step.ends[s][0]; ++move) sums[s] = Plus(sums[s], of_texel[moves[move]]);
      for (; move < step.ends[s][1]; ++move) sums[s] = Minus(sums[s], of_texel[moves[move]]);
      spread.Add(sums[s], step.shares[s]);
      rest = Minus(rest, sums[s]);
    }
    spread.Add(rest, step.shares[Subsets - 1]);
    ranking.Offer(hn::Abs(base + spread.Across() + spread.Along() * along_loss), number++);
  }
}

}  // namespace galley::HWY_NAMESPACE::astc
HWY_AFTER_NAMESPACE();

#endif
