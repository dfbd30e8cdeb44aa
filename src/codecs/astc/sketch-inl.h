// Sketches a block in one layout: the best line through each subset's colours, and the families of endpoints
// that suit those lines for each budget.
#if defined(GALLEY_CODECS_ASTC_SKETCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ASTC_SKETCH_INL_H
#undef GALLEY_CODECS_ASTC_SKETCH_INL_H
#else
#define GALLEY_CODECS_ASTC_SKETCH_INL_H
#endif

#include <bit>

#include "codecs/astc/fit-inl.h"
#include "codecs/astc/model.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::astc {

/// Returns a covariance without the channels that are marked.
HWY_INLINE Covariance<4> Without(Covariance<4> covariance, const Mask (&channels)[4]) {
  for (int a = 0; a < 4; ++a) {
    for (int b = 0; b < 4; ++b)
      covariance.at[a][b] = hn::IfThenZeroElse(hn::Or(channels[a], channels[b]), covariance.at[a][b]);
  }
  return covariance;
}

/// What it costs to give some subsets certain families of endpoints.
struct FamilyCost {
  Floats error;      ///< What the families cannot express.
  Floats per_noise;  ///< What they add for each unit of `Option::endpoint_noise`.
  Words families;
};

HWY_INLINE void KeepCheaper(const FamilyCost& trial, FamilyCost& best) {
  const Floats noise = Splat(kOrdinaryEndpointNoise);
  const Mask cheaper = trial.error + trial.per_noise * noise < best.error + best.per_noise * noise;
  best = {Select(cheaper, trial.error, best.error), Select(cheaper, trial.per_noise, best.per_noise),
          Select(cheaper, trial.families, best.families)};
}

struct SubsetSketch {
  Floats count;
  Floats mean[4];  ///< This is the colour itself, with the texels' origin added.
  Axis<4> axis;    ///< The line of the first plane.
  Floats off_line;
  Floats alpha_spread;  ///< The spread of alpha that the lines follow.
};

/// Finds a subset's lines, and the `ends` that just reach its texels. The first plane runs from dark to
/// bright.
HWY_NOINLINE inline SubsetSketch SketchSubset(const Texels& texels, const Division& division, int subset,
                                              const Moments<4>& moments, Ends& ends) {
  const Covariance<4> whole = Center(moments);
  const Covariance<4> first = division.planes == 2 ? Without(whole, division.in_second_plane) : whole;
  SubsetSketch sketch = {moments.count, {}, PrincipalAxis(first, 2)};
  Floats(&direction)[4] = sketch.axis.direction;
  const Mask falls = direction[0] + direction[1] + direction[2] + direction[3] * Splat(1e-3F) < Splat(0);
  for (Floats& part : direction) part = Select(falls, Splat(0) - part, part);
  sketch.off_line = hn::Max(Trace(first) - sketch.axis.spread, Splat(0));
  sketch.alpha_spread =
      Select(division.in_second_plane[3], whole.at[3][3], sketch.axis.spread * direction[3] * direction[3]);

  const Mask* const members = division.MembersOf(subset);
  for (int plane = 0; plane < division.planes; ++plane) {
    Floats along[4];
    for (int c = 0; c < 4; ++c) along[c] = plane == 0 ? direction[c] : division.IfInPlane(1, c, Splat(1));
    const Floats middle = Dot(along, whole.mean);
    Floats least = middle;
    Floats most = middle;
    WithChannels(texels, [&](auto channels) {
      for (int i = 0; i < texels.count; ++i) {
        Floats place = along[0] * texels.values[0][i];
        for (int c = 1; c < channels; ++c) place += along[c] * texels.values[c][i];
        if (members != nullptr) place = Select(members[i], place, middle);
        least = hn::Min(least, place);
        most = hn::Max(most, place);
      }
    });
    for (int c = 0; c < 4; ++c) {
      ends.low[c] = (plane == 0 ? whole.mean[c] : ends.low[c]) + along[c] * (least - middle);
      ends.high[c] = (plane == 0 ? whole.mean[c] : ends.high[c]) + along[c] * (most - middle);
    }
  }
  for (int c = 0; c < 4; ++c) sketch.mean[c] = whole.mean[c] + texels.origin[c];
  return sketch;
}

/// Returns the squared distance of a colour from the line through black and `unit`.
HWY_INLINE Floats OffLine(const Floats (&color)[4], const Floats (&unit)[3]) {
  const Floats rgb[3] = {color[0], color[1], color[2]};
  const Floats along = Dot(rgb, unit);
  return hn::Max(Dot(rgb, rgb) - along * along, Splat(0));
}

/// Fills `costs` with the cost of each `Family` for one subset.
HWY_NOINLINE inline void CostFamilies(const Texels& texels, const Division& division,
                                      const SubsetSketch& sketch, const Ends& ends,
                                      FamilyCost (&costs)[kFamilyCount]) {
  const Floats never = Splat(kNever);
  const Floats(&mean)[4] = sketch.mean;
  const Floats spread = sketch.axis.spread;
  const Floats gray[3] = {Splat(0.57735027F), Splat(0.57735027F), Splat(0.57735027F)};
  const Floats per_length =
      Splat(1) / hn::Sqrt(mean[0] * mean[0] + mean[1] * mean[1] + mean[2] * mean[2] + Splat(1e-6F));
  const Floats hue[3] = {mean[0] * per_length, mean[1] * per_length, mean[2] * per_length};
  const Floats tint[4] = {Splat(0), mean[1] - mean[0], mean[2] - mean[0], Splat(0)};
  const Floats off_gray = spread * OffLine(sketch.axis.direction, gray);
  Floats as_gray = sketch.count * OffLine(tint, gray) + off_gray;
  Floats as_scaled = spread * OffLine(sketch.axis.direction, hue) * Splat(kOffHueShare) +
                     sketch.count * Splat(kScaleTruncation);
  Floats as_rgb = Splat(0);
  const Floats missing_alpha = Splat(OpaqueAlphaOf(texels.content)) - mean[3];
  Floats as_opaque = sketch.count * missing_alpha * missing_alpha + sketch.alpha_spread;

  Floats widest = Splat(0);
  for (int c = 0; c < 4; ++c) widest = hn::Max(widest, hn::Abs(ends.high[c] - ends.low[c]));
  Floats noise = sketch.count * Splat(kEndpointNoise);
  Floats offset_share = Select(widest < Splat(32), Splat(kOffsetNoiseShare), Splat(1));
  if (texels.content == Content::kRedGreen) {
    as_gray = Splat(0);
    as_scaled = as_rgb = as_opaque = never;
  } else if (texels.content == Content::kHdr) {
    // HDR endpoints are logarithms, so a scale moves along gray. The wider a line is, the coarser they are.
    as_gray = never;
    as_scaled = off_gray;
    const Floats farthest = hn::Max(widest, hn::Max(hn::Abs(tint[1]), hn::Abs(tint[2])));
    const Floats step = Clamped(farthest * Splat(kHdrStepOfReach), 1, 20);
    noise *= step * step;
    offset_share = Splat(1);
  }
  const Mask splits_color =
      hn::Or(hn::Or(division.in_second_plane[0], division.in_second_plane[1]), division.in_second_plane[2]);
  as_gray = Select(splits_color, never, as_gray);
  as_scaled = Select(splits_color, never, as_scaled);
  // A block that is opaque takes no alpha, and so stays exactly opaque.
  const Floats with_alpha =
      texels.content == Content::kRedGreen ? Splat(0) : hn::IfThenElseZero(texels.opaque, never);

  const auto set = [&](Family family, Floats error, Floats channels) {
    costs[static_cast<std::size_t>(family)] = {error, noise * channels,
                                               SplatWord(static_cast<std::uint32_t>(family))};
  };
  set(Family::kGray, as_gray + as_opaque, Splat(kGrayNoise));
  set(Family::kGrayAlpha, as_gray + with_alpha,
      offset_share * Splat(texels.content == Content::kRedGreen ? 1 : kGrayAlphaNoise));
  set(Family::kScaled, as_scaled + as_opaque, Splat(kScaledNoise));
  set(Family::kRgb, as_rgb + as_opaque, offset_share * Splat(2));
  set(Family::kScaledAlpha, texels.content == Content::kHdr ? never : as_scaled + with_alpha,
      Splat(kScaledNoise + kAlphaNoise));
  set(Family::kRgba, as_rgb + with_alpha, offset_share * Splat(2 + kAlphaNoise));
}

/// Finds the cheapest families for each budget.
HWY_NOINLINE inline void CostBudgets(const FamilyCost (&costs)[kMostSubsets][kFamilyCount], int subsets,
                                     FamilyCost (&budgets)[kBudgetCount]) {
  for (FamilyCost& budget : budgets) budget = {Splat(kNever), Splat(0), SplatWord(0)};
  const auto offer = [&](int budget, const auto& cost_of_subset) {
    if (budget >= int{kBudgetCount}) return;
    FamilyCost sum = cost_of_subset(0);
    for (int s = 1; s < subsets; ++s) {
      const FamilyCost& own = cost_of_subset(s);
      sum = {sum.error + own.error, sum.per_noise + own.per_noise,
             sum.families | hn::ShiftLeftSame(own.families, kFamilyBits * s)};
    }
    KeepCheaper(sum, budgets[budget]);
  };
  for (std::size_t family = 0; family < kFamilyCount; ++family)
    offer(subsets * ClassOf(static_cast<Family>(family)), [&](int s) { return costs[s][family]; });
  if (subsets == 1) return;

  FamilyCost classes[kMostSubsets][4];
  for (int s = 0; s < subsets; ++s) {
    for (FamilyCost& cost : classes[s]) cost = {Splat(kNever), Splat(0), SplatWord(0)};
    for (std::size_t family = 0; family < kFamilyCount; ++family)
      KeepCheaper(costs[s][family], classes[s][ClassOf(static_cast<Family>(family))]);
  }
  for (int lower = 0; lower < 3; ++lower) {
    for (unsigned raised = 1; raised + 1 < 1U << subsets; ++raised)
      offer(subsets * lower + std::popcount(raised),
            [&](int s) { return classes[s][lower + static_cast<int>(raised >> s & 1U)]; });
  }
}

struct Sketch {
  Ends ends[kMostSubsets];
  FamilyCost budgets[kBudgetCount];
  Floats off_lines;    ///< The spread that no line follows.
  Floats along_lines;  ///< The spread along the lines of the first plane.
};

/// `whole` has the moments of all texels.
HWY_NOINLINE inline void MakeSketch(const Texels& texels, const Division& division, Moments<4> whole,
                                    Sketch& sketch) {
  FamilyCost costs[kMostSubsets][kFamilyCount];
  sketch.off_lines = sketch.along_lines = Splat(0);
  for (int s = division.subsets; s-- > 0;) {
    const Moments<4> own = s > 0 ? MomentsOf(texels, division.members[s]) : whole;
    if (s > 0) Remove(whole, own);
    const SubsetSketch subset = SketchSubset(texels, division, s, own, sketch.ends[s]);
    sketch.off_lines += subset.off_line;
    sketch.along_lines += subset.axis.spread;
    CostFamilies(texels, division, subset, sketch.ends[s], costs[s]);
  }
  CostBudgets(costs, division.subsets, sketch.budgets);
}

}  // namespace galley::HWY_NAMESPACE::astc
HWY_AFTER_NAMESPACE();

#endif
