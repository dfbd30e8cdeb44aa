// Chooses the endpoint values of an HDR subset for given weights. Endpoints are logarithms from 0 to 4095.
//
// Both HDR modes store the greatest channel of the brighter endpoint, which is called the major one, and then
// differences from it. Each has several submodes, which trade precision for the reach of those differences. A
// value has the low bits of one field, and its top bits hold the submode and the high bits of several fields.
#if defined(GALLEY_CODECS_ASTC_HDR_ENDPOINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ASTC_HDR_ENDPOINTS_INL_H
#undef GALLEY_CODECS_ASTC_HDR_ENDPOINTS_INL_H
#else
#define GALLEY_CODECS_ASTC_HDR_ENDPOINTS_INL_H
#endif

#include "codecs/astc/endpoints-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::astc {

/// This range has a level for every choice of a value's top three bits, with some to spare.
inline constexpr AstcRange kCoarsestHdrRange = AstcRange::k12;

/// The numbers that an HDR mode stores. Those before `kModeField` have their low bits in the value with their
/// own number, and go by the specification's names here.
enum HdrField : std::uint8_t { kA, kC, kB0, kB1, kD0, kD1, kModeField, kMajorField, kR = 0, kG, kB, kS };

struct FieldBit {
  std::uint8_t field;
  std::uint8_t bit;
};

struct HdrSubmode {
  int shift;                       ///< Fields count in units of two to this power.
  std::array<int, 6> widths;       ///< The bits of each field.
  std::array<FieldBit, 7> extras;  ///< What the specification's bits X0 to X6 hold.
};

// clang-format off
inline constexpr std::array<HdrSubmode, 8> kHdrRgbSubmodes = {{
    {3, {9, 6, 7, 7, 7, 7},  {{{kB0, 6}, {kB1, 6}, {kD0, 6}, {kD1, 6}, {kD0, 5}, {kD1, 5}}}},
    {3, {9, 6, 8, 8, 6, 6},  {{{kB0, 6}, {kB1, 6}, {kB0, 7}, {kB1, 7}, {kD0, 5}, {kD1, 5}}}},
    {2, {10, 7, 6, 6, 7, 7}, {{{kA, 9},  {kC, 6},  {kD0, 6}, {kD1, 6}, {kD0, 5}, {kD1, 5}}}},
    {2, {10, 7, 7, 7, 6, 6}, {{{kB0, 6}, {kB1, 6}, {kA, 9},  {kC, 6},  {kD0, 5}, {kD1, 5}}}},
    {1, {11, 6, 8, 8, 5, 5}, {{{kB0, 6}, {kB1, 6}, {kB0, 7}, {kB1, 7}, {kA, 9},  {kA, 10}}}},
    {1, {11, 8, 6, 6, 6, 6}, {{{kA, 9},  {kA, 10}, {kC, 7},  {kC, 6},  {kD0, 5}, {kD1, 5}}}},
    {0, {12, 7, 7, 7, 5, 5}, {{{kB0, 6}, {kB1, 6}, {kA, 11}, {kC, 6},  {kA, 9},  {kA, 10}}}},
    {0, {12, 7, 6, 6, 6, 6}, {{{kA, 9},  {kA, 10}, {kA, 11}, {kC, 6},  {kD0, 5}, {kD1, 5}}}}}};
inline constexpr std::array<HdrSubmode, 6> kHdrScaledSubmodes = {{
    {1, {11, 5, 5, 7}, {{{kR, 9}, {kR, 8}, {kR, 7}, {kR, 10}, {kR, 6}, {kS, 6},  {kS, 5}}}},
    {1, {11, 6, 6, 5}, {{{kR, 8}, {kG, 5}, {kR, 7}, {kB, 5},  {kR, 6}, {kR, 10}, {kR, 9}}}},
    {2, {10, 5, 5, 8}, {{{kR, 9}, {kR, 8}, {kR, 7}, {kR, 6},  {kS, 7}, {kS, 6},  {kS, 5}}}},
    {3, {9, 6, 6, 7},  {{{kR, 8}, {kG, 5}, {kR, 7}, {kB, 5},  {kR, 6}, {kS, 6},  {kS, 5}}}},
    {4, {8, 7, 7, 6},  {{{kG, 6}, {kG, 5}, {kB, 6}, {kB, 5},  {kR, 6}, {kR, 7},  {kS, 5}}}},
    {5, {7, 7, 7, 7},  {{{kG, 6}, {kG, 5}, {kB, 6}, {kB, 5},  {kR, 6}, {kS, 6},  {kS, 5}}}}}};
// clang-format on

/// Stores the fields of one submode in turn, so that each can make up for the rounding of those before it.
class HdrFieldWriter {
 public:
  HdrFieldWriter(const HdrSubmode& submode, const EndpointRounder& rounder, Words mode, Words major,
                 Spelling& spelling)
      : submode_(submode), rounder_(rounder), spelling_(spelling) {
    fields_[kModeField] = mode;
    fields_[kMajorField] = major;
    StartSpelling(spelling);
  }

  /// Stores a field as near to `wanted` as it can be, and returns what a decoder will read. `top_bits` are
  /// those of its value, from the highest down. The field's own low bits fill the rest.
  HWY_NOINLINE Floats Store(std::size_t field, Floats wanted, std::initializer_list<FieldBit> top_bits,
                            bool is_signed = false) {
    const int width = submode_.widths[field];
    const auto unit = static_cast<float>(1 << submode_.shift);
    const auto count = static_cast<float>(1 << width);
    const Floats units = wanted * Splat(1 / unit);
    const Floats held = is_signed ? Clamped(units, -count / 2, count / 2 - 1) : Clamped(units, 0, count - 1);
    fits_ = hn::And(fits_, hn::Abs(held - units) < Splat(4));
    const Words whole = fields_[field] = ToWords(held + Splat(count)) & SplatWord((1U << width) - 1);

    // Rounding may change only the bits below those that mean something else, or that hold the sign.
    const int low_bits = 8 - static_cast<int>(top_bits.size());
    const std::uint32_t free_bits = (1U << HWY_MIN(low_bits, is_signed ? width - 1 : width)) - 1;
    Words value = whole & SplatWord((1U << low_bits) - 1);
    int place = 8;
    for (const FieldBit& source : top_bits)
      value |=
          hn::ShiftLeftSame(hn::ShiftRightSame(fields_[source.field], source.bit) & SplatWord(1), --place);
    const Floats first = ToFloats(value & SplatWord(~free_bits));
    const Floats last = ToFloats(value | SplatWord(free_bits));
    const Floats offset = Rounded(held) - ToFloats(value);
    const Floats stored = spelling_.values[field] = rounder_.RoundWithin(held - offset, first, last);
    spelling_.error += hn::IfThenElseZero(hn::Or(stored<first, stored> last), Splat(kNever));
    return (stored + offset) * Splat(unit);
  }

  /// Returns the lanes in which no field was clamped by much.
  Mask Fits() const { return hn::And(fits_, spelling_.error < Splat(kNever)); }

 private:
  Words fields_[kMajorField + 1];
  Mask fits_ = AllLanes();
  const HdrSubmode& submode_;
  const EndpointRounder& rounder_;
  Spelling& spelling_;
};

/// A subset's colour goals with the major channel first, as the submodes with differences store them.
struct MajorFirst {
  MajorFirst(const SubsetGoal& goal, bool may_reverse) {
    const auto greatest = [&](Floats ChannelGoal::*end) {
      return hn::Max(goal.channels[0].*end, hn::Max(goal.channels[1].*end, goal.channels[2].*end));
    };
    is_reversed = may_reverse ? greatest(&ChannelGoal::low) > greatest(&ChannelGoal::high) : NoLanes();
    for (int c = 0; c < 4; ++c)
      channels[c] = SelectGoal(is_reversed, goal.channels[c].Mirrored(), goal.channels[c]);
    is_major[2] = channels[2].high > hn::Max(channels[0].high, channels[1].high);
    is_major[1] = hn::AndNot(is_major[2], channels[1].high > channels[0].high);
    major = Select(is_major[2], SplatWord(2), Select(is_major[1], SplatWord(1), SplatWord(0)));
    for (int c = 1; c < 3; ++c) {
      const ChannelGoal first = channels[0];
      channels[0] = SelectGoal(is_major[c], channels[c], first);
      channels[c] = SelectGoal(is_major[c], first, channels[c]);
    }
  }

  /// Gives `spelling` these endpoints, with the channels in their own order again.
  HWY_INLINE void SetColors(const Floats (&low)[3], const Floats (&high)[3], Spelling& spelling) const {
    for (int c = 0; c < 3; ++c) SetChannel(channels[c], c, low[c], high[c], spelling, 4095);
    for (int c = 1; c < 3; ++c) {
      SwapIf(is_major[c], spelling.low[0], spelling.low[c]);
      SwapIf(is_major[c], spelling.high[0], spelling.high[c]);
    }
    spelling.is_reversed = is_reversed;
  }

  ChannelGoal channels[4];
  Words major;
  Mask is_major[3];
  Mask is_reversed;
};

/// These two return the lanes whose goal the submode reaches.
HWY_NOINLINE inline Mask SpellHdrRgb(const MajorFirst& goal, const EndpointRounder& rounder,
                                     std::uint32_t number, Spelling& spelling) {
  const HdrSubmode& submode = kHdrRgbSubmodes[number];
  const auto& x = submode.extras;
  HdrFieldWriter writer(submode, rounder, SplatWord(number), goal.major, spelling);
  Floats low[3];
  Floats high[3];
  high[0] = writer.Store(kA, goal.channels[0].high, {});
  const Floats fall =
      writer.Store(kC, high[0] - goal.channels[0].LowGiven(high[0]), {{kModeField, 0}, {kA, 8}});
  low[0] = high[0] - fall;
  for (std::uint8_t c = 1; c < 3; ++c)
    high[c] =
        high[0] - writer.Store(kB0 + c - 1U, high[0] - goal.channels[c].high, {{kModeField, c}, x[c - 1U]});
  for (std::uint8_t minor = 0; minor < 2; ++minor) {
    const int c = minor + 1;
    const Floats expected = high[c] - fall;
    low[c] = expected - writer.Store(kD0 + minor, expected - goal.channels[c].LowGiven(high[c]),
                                     {{kMajorField, minor}, x[2U + minor], x[4U + minor]}, true);
  }
  goal.SetColors(low, high, spelling);
  return writer.Fits();
}

/// `goal` is not reversed. The last submode has no major channel and no differences, and reaches any colour.
HWY_NOINLINE inline Mask SpellHdrScaled(const MajorFirst& goal, const EndpointRounder& rounder,
                                        std::uint32_t number, Spelling& spelling) {
  const HdrSubmode& submode = kHdrScaledSubmodes[number];
  const auto& x = submode.extras;
  const Words mode = number < 4 ? hn::ShiftLeft<2>(goal.major) | SplatWord(number)
                                : SplatWord(12) | (number == 4 ? goal.major : SplatWord(3));
  HdrFieldWriter writer(submode, rounder, mode, goal.major, spelling);
  const auto mean_of = [](const auto& part) { return (part(0) + part(1) + part(2)) * Splat(1.0F / 3); };
  const Floats fall = mean_of([&](int c) { return goal.channels[c].high - goal.channels[c].low; });
  Floats high[3];
  for (int c = 0; c < 3; ++c) {
    // This is the best high endpoint, given that the low one is `fall` below it.
    const ChannelGoal& own = goal.channels[c];
    high[c] = own.high + (own.low + fall - own.high) * (own.a + own.b) / (own.a + own.b + own.b + own.c);
  }
  const bool has_differences = number < 5;
  const auto change_order = [&] {
    for (int c = 1; c < 3 && !has_differences; ++c) SwapIf(goal.is_major[c], high[0], high[c]);
  };
  change_order();
  high[0] = writer.Store(kR, high[0], {{kModeField, 1}, {kModeField, 0}});
  for (std::size_t c = 1; c < 3; ++c) {
    const Floats stored =
        writer.Store(c, has_differences ? high[0] - high[c] : high[c],
                     {{kModeField, static_cast<std::uint8_t>(c + 1)}, x[2 * c - 2], x[2 * c - 1]});
    high[c] = has_differences ? high[0] - stored : stored;
  }
  change_order();
  const Floats stored_fall = writer.Store(
      kS, mean_of([&](int c) { return high[c] - goal.channels[c].LowGiven(high[c]); }), {x[4], x[5], x[6]});
  goal.SetColors({high[0] - stored_fall, high[1] - stored_fall, high[2] - stored_fall}, high, spelling);
  return writer.Fits();
}

/// This submode has 8 bits for red and green, and 7 for blue. It reaches any two colours.
HWY_NOINLINE inline void SpellHdrDirect(const SubsetGoal& goal, const EndpointRounder& rounder,
                                        Spelling& spelling) {
  StartSpelling(spelling);
  for (int c = 0; c < 3; ++c) {
    const Floats unit = Splat(c < 2 ? 16 : 32);
    const Floats first = Splat(c < 2 ? 0 : 128);
    const auto store = [&](int place, Floats wanted) {
      spelling.values[place] = rounder.RoundWithin(first + wanted / unit, first, Splat(255));
      return (spelling.values[place] - first) * unit;
    };
    const Floats low = store(2 * c, goal.channels[c].low);
    SetChannel(goal.channels[c], c, low, store(2 * c + 1, goal.channels[c].HighGiven(low)), spelling, 4095);
  }
}

/// `families` are `kScaled`, `kRgb` or `kRgba`.
HWY_NOINLINE inline void SpellHdr(const SubsetGoal& goal, const EndpointRounder& rounder, Words families,
                                  Spelling& best) {
  const Mask scaled = IsFamily(families, Family::kScaled);
  SpellHdrDirect(goal, rounder, best);
  best.error = Select(scaled, Splat(kNever), best.error);
  // Submodes are tried from the finest on, until one reaches the goal.
  const auto try_submodes = [&](Mask lanes, bool may_reverse, std::initializer_list<std::uint32_t> numbers,
                                const auto& spell) {
    if (!Any(lanes)) return;
    const MajorFirst ordered(goal, may_reverse);
    for (const std::uint32_t number : numbers) {
      Spelling trial;
      const Mask fits = spell(ordered, rounder, number, trial);
      Take(hn::And(lanes, trial.error < best.error), trial, best);
      lanes = hn::AndNot(fits, lanes);
      if (!Any(lanes)) return;
    }
  };
  try_submodes(hn::Not(scaled), true, {7, 6, 5, 4, 3, 2, 1, 0}, SpellHdrRgb);
  try_submodes(scaled, false, {0, 1, 2, 3, 4, 5}, SpellHdrScaled);
  best.mode =
      Select(scaled, ModeNumber(AstcEndpointMode::kHdrRgbScale), ModeNumber(AstcEndpointMode::kHdrRgb));

  ChannelGoal alpha = SelectGoal(best.is_reversed, goal.channels[3].Mirrored(), goal.channels[3]);
  alpha.low *= Splat(1 / kHdrAlphaScale);
  alpha.high *= Splat(1 / kHdrAlphaScale);
  best.low[3] = best.high[3] = Splat(255);
  AddAlpha(alpha, rounder, IsFamily(families, Family::kRgba), false, false, 6, 3, best);
  best.low[3] *= Splat(kHdrAlphaScale);
  best.high[3] *= Splat(kHdrAlphaScale);
}

}  // namespace galley::HWY_NAMESPACE::astc
HWY_AFTER_NAMESPACE();

#endif
