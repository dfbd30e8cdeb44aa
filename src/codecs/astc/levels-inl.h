// Rounds to ASTC's levels, with a range of its own in each lane. The levels are almost evenly spaced, and
// mirrored about the middle, so a few multiplications find one exactly, with no table.
#if defined(GALLEY_CODECS_ASTC_LEVELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ASTC_LEVELS_INL_H
#undef GALLEY_CODECS_ASTC_LEVELS_INL_H
#else
#define GALLEY_CODECS_ASTC_LEVELS_INL_H
#endif

#include "codecs/astc/texels-inl.h"
#include "codecs/ranking-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::astc {

using LaneRanges = std::array<AstcRange, kLanes>;

/// The numbers with which a vector rounds to one range.
struct RangeNumbers {
  // A value that lies a distance from the middle has the rank `rank_at_middle - distance * ranks_per_unit`.
  float ranks_per_unit;
  float rank_at_middle;
  float middle_rank;  ///< The last rank of the lower half.
  float step;

  // These give the lower half of an endpoint range as `AstcLevelSteps` does. A weight is its rank times
  // `step`.
  float per_rank;
  float more_per_group;
  float groups_per_rank;
  float unused;
};

inline RangeNumbers NumbersOf(AstcRange range, const AstcLevels& levels, float top) {
  const int half = (LevelsOf(range) + 1) / 2;
  const auto base = static_cast<float>(DigitBaseOf(range));
  const float step = levels.steps.per_group / base;
  float shortfall = 0;
  for (int rank = 0; rank < half; ++rank)
    shortfall += static_cast<float>(rank) * step -
                 static_cast<float>(levels.value_of_rank[static_cast<std::size_t>(rank)]);
  const float exact_step = range == AstcRange::k256 ? 1 : step;
  const float middle = top / 2 + (range == AstcRange::k256 ? 0 : shortfall / static_cast<float>(half));
  return {1 / exact_step,
          middle / exact_step,
          static_cast<float>(half - 1),
          exact_step,
          levels.steps.per_digit,
          levels.steps.per_group - base * levels.steps.per_digit,
          1 / base,
          0};
}

/// `levels_of` is `WeightLevels` or `EndpointLevels`, whose values reach `top`.
inline std::array<RangeNumbers, kAstcRangeCount> NumbersOfRanges(AstcRange first, AstcRange last,
                                                                 const AstcLevels& (*levels_of)(AstcRange),
                                                                 float top) {
  std::array<RangeNumbers, kAstcRangeCount> all{};
  for (auto number = static_cast<std::size_t>(first); number <= static_cast<std::size_t>(last); ++number)
    all[number] = NumbersOf(static_cast<AstcRange>(number), levels_of(static_cast<AstcRange>(number)), top);
  return all;
}

HWY_INLINE LanePlaces PlacesOf(const std::array<RangeNumbers, kAstcRangeCount>& all,
                               const LaneRanges& ranges) {
  LanePlaces places;
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    places[lane] = &all[static_cast<std::size_t>(ranges[lane])];
  return places;
}

/// Returns the rank in the lower half that is nearest to `value` or to its mirror image.
HWY_INLINE Floats LowerRank(const Floats (&numbers)[4], Floats value, float middle) {
  const Floats rank = numbers[1] - hn::Abs(value - Splat(middle)) * numbers[0];
  return Rounded(hn::Min(hn::Max(rank, Splat(0)), numbers[2]));
}

class WeightRounder {
 public:
  explicit WeightRounder(const LaneRanges& ranges) {
    static const auto all = NumbersOfRanges(AstcRange::k2, AstcRange::k32, WeightLevels, 64);
    GatherFloats(PlacesOf(all, ranges), 0, numbers_);
  }

  HWY_INLINE Floats Step() const { return numbers_[3]; }

  HWY_INLINE Floats Round(Floats weight) const {
    const Floats lower = RoundedDown(LowerRank(numbers_, weight, 32) * Step());
    return Select(weight > Splat(32), Splat(64) - lower, lower);
  }

 private:
  Floats numbers_[4];
};

class EndpointRounder {
 public:
  explicit EndpointRounder(const LaneRanges& ranges) {
    static const auto all = NumbersOfRanges(AstcRange::k6, AstcRange::k256, EndpointLevels, 255);
    const LanePlaces places = PlacesOf(all, ranges);
    GatherFloats(places, 0, numbers_);
    GatherFloats(places, offsetof(RangeNumbers, per_rank), steps_);
  }

  HWY_INLINE Floats Step() const { return numbers_[3]; }

  /// Returns the lanes whose range lacks some of the values from 0 to 255.
  HWY_INLINE Mask IsCoarse() const { return Step() > Splat(1); }

  HWY_INLINE Floats Round(Floats value) const {
    const Floats rank = LowerRank(numbers_, value, 127.5F);
    const Floats lower = RoundedDown(rank * steps_[0] + RoundedDown(rank * steps_[2]) * steps_[1]);
    return Select(value > Splat(127.5F), Splat(255) - lower, lower);
  }

  /// Returns the nearest level from `first` to `last`, or one outside those if the range has none there. A
  /// value whose top bits mean something else than its low bits must not be rounded across their border.
  HWY_INLINE Floats RoundWithin(Floats value, Floats first, Floats last) const {
    const Floats nearest = Round(hn::Min(hn::Max(value, first), last));
    return Round(nearest + hn::IfThenElseZero(nearest < first, Step()) -
                 hn::IfThenElseZero(nearest > last, Step()));
  }

 private:
  Floats numbers_[4];
  Floats steps_[4];
};

}  // namespace galley::HWY_NAMESPACE::astc
HWY_AFTER_NAMESPACE();

#endif
