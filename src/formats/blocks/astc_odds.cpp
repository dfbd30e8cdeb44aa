#include "formats/blocks/astc_odds.h"

#include <bit>
#include <span>

namespace galley {
namespace {

/// Returns the density in the middle of a step, times a constant. It is (1 + x * x / 5) to the power of -3.
std::uint64_t BellDensity(int step) {
  constexpr std::uint64_t kWidth = 5 * 4 << 2 * AstcBellCurve::kStepBits;
  const std::int64_t half_steps = 2 * (step - AstcBellCurve::kReach) + 1;
  const std::uint64_t root = (kWidth << 20U) / (kWidth + static_cast<std::uint64_t>(half_steps * half_steps));
  return root * root * root >> 28U;
}

AstcBellCurve MakeBellCurve() {
  constexpr int kSteps = 2 * AstcBellCurve::kReach;
  constexpr std::uint64_t kWhole =
      (kAstcSlotCount - AstcBellCurve::kMostValues) >> AstcBellCurve::kShareShift;
  std::uint64_t total = 0;
  for (int step = 0; step < kSteps; ++step) total += BellDensity(step);
  AstcBellCurve curve;
  // A distance is rounded down to its step, so each step has the share that lies below its middle.
  std::uint64_t below = 0;
  for (int step = 0; step < kSteps; below += BellDensity(step++)) {
    curve.shares[static_cast<std::size_t>(step)] =
        static_cast<std::uint16_t>((below + BellDensity(step) / 2) * kWhole / total);
  }
  for (std::size_t i = 0; i < curve.distances.size(); ++i) {
    const std::size_t share = (2 * i + 1) << (AstcBellCurve::kInverseShift - AstcBellCurve::kShareShift - 1);
    curve.distances[i] = static_cast<std::int16_t>(std::ranges::upper_bound(curve.shares, share) -
                                                   curve.shares.begin() - AstcBellCurve::kReach);
  }
  return curve;
}

void FillWeightCurve(int scale, AstcWeightCurve& curve) {
  constexpr int kReach = AstcWeightCurve::kReach;
  static_assert(2 * kReach < AstcBellCurve::kMostValues);
  const AstcBellCurve& bell = AstcBellCurve::Get();
  const std::span within = std::span(curve.slots_below).subspan(AstcWeightCurve::kZero - kReach, 2 * kReach);
  for (std::uint32_t i = 1; i < within.size(); ++i)
    within[i] = i + bell.SlotsBelow((static_cast<int>(i) - kReach) *
                                    (kAstcOne / kAstcRankParts << AstcBellCurve::kStepBits) / scale);
  std::fill(curve.slots_below.begin() + AstcWeightCurve::kZero + kReach, curve.slots_below.end(),
            kAstcSlotCount);
  for (std::size_t i = 0; i < curve.distances.size(); ++i) {
    const std::size_t slot = (2 * i + 1) << (AstcWeightCurve::kInverseShift - 1);
    curve.distances[i] =
        static_cast<std::uint16_t>(std::ranges::upper_bound(within, slot) - within.begin() - 1);
  }
}

AstcRankAxis MakeRankAxis(int levels) {
  constexpr int kFirstStart = kAstcAxisOrigin - kAstcRankParts / 2;
  AstcRankAxis axis;
  for (int rank = 0; rank <= levels; ++rank) {
    const int start = rank == 0        ? -AstcWeightCurve::kReach
                      : rank == levels ? AstcWeightCurve::kZero
                                       : kFirstStart + rank * kAstcRankParts;
    axis.starts[static_cast<std::size_t>(rank)] = static_cast<std::uint16_t>(AstcWeightCurve::kZero + start);
  }
  for (std::size_t i = 0; i < axis.ranks.size(); ++i) {
    const int place = static_cast<int>(i) - AstcWeightCurve::kReach;
    axis.ranks[i] =
        static_cast<std::uint8_t>(std::clamp((place - kFirstStart) / kAstcRankParts, 0, levels - 1));
  }
  return axis;
}

/// The scales of the weights' curves are the numbers from `kLeastAstcScale` on that have three significant
/// bits.
struct WeightCurves {
  static constexpr int kMostScale = 4095;

  static constexpr std::size_t NumberOf(unsigned scale) {
    const auto shift = static_cast<unsigned>(std::bit_width(scale)) - 3;
    return 4 * shift + (scale >> shift) - 14;
  }

  WeightCurves() {
    for (std::size_t number = 0; number < all.size(); ++number) {
      // Each curve has the scale in the middle of those that it stands for.
      const auto scale = static_cast<int>((9 + (number + 2) % 4 * 2) << ((number + 2) / 4 + 1));
      assert(NumberOf(static_cast<unsigned>(scale)) == number);
      FillWeightCurve(scale, all[number]);
    }
  }

  std::array<AstcWeightCurve, 30> all;
};
static_assert(WeightCurves::NumberOf(kLeastAstcScale) == 0 &&
              WeightCurves::NumberOf(WeightCurves::kMostScale) == 29);

}  // namespace

const AstcWeightCurve& AstcWeightCurve::Near(int scale) {
  static const WeightCurves curves;
  return curves.all[WeightCurves::NumberOf(
      static_cast<unsigned>(std::clamp(scale, kLeastAstcScale, WeightCurves::kMostScale)))];
}

const AstcRankAxis& AstcRankAxis::Of(AstcRange range) {
  static const auto all_axes = [] {
    std::array<AstcRankAxis, kAstcWeightRangeCount> axes;
    for (std::size_t i = 0; i < axes.size(); ++i) axes[i] = MakeRankAxis(LevelsOf(static_cast<AstcRange>(i)));
    return axes;
  }();
  return all_axes[static_cast<std::size_t>(range)];
}

const AstcBellCurve& AstcBellCurve::Get() {
  static const AstcBellCurve curve = MakeBellCurve();
  return curve;
}

}  // namespace galley
