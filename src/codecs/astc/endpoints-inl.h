// Chooses the endpoint values of an LDR subset for given weights.
//
// With the weights fixed, a channel's error is a quadratic in its two endpoints. So each endpoint mode is
// judged in a few operations, without looking at a texel, and the second endpoint can make up for the first's
// rounding.
#if defined(GALLEY_CODECS_ASTC_ENDPOINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ASTC_ENDPOINTS_INL_H
#undef GALLEY_CODECS_ASTC_ENDPOINTS_INL_H
#else
#define GALLEY_CODECS_ASTC_ENDPOINTS_INL_H
#endif

#include "codecs/astc/levels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::astc {

/// Describes the endpoints that one channel wants. The channel's error is `a * low^2 + 2 * b * low * high + c
/// * high^2`, where `low` and `high` are how far the endpoints are from those that are wanted.
struct ChannelGoal {
  Floats low;
  Floats high;
  Floats a;
  Floats b;
  Floats c;

  HWY_INLINE Floats ErrorOf(Floats at_low, Floats at_high) const {
    const Floats low_miss = at_low - low;
    const Floats high_miss = at_high - high;
    return low_miss * (a * low_miss + (b + b) * high_miss) + c * high_miss * high_miss;
  }

  /// These return the best value for one endpoint, once the other is settled.
  HWY_INLINE Floats HighGiven(Floats at_low) const { return high - (at_low - low) * (b / c); }
  HWY_INLINE Floats LowGiven(Floats at_high) const { return low - (at_high - high) * (b / a); }

  /// Returns the best low endpoint, given that the high one cannot leave the range from 0 to 255.
  HWY_INLINE Floats FirstLow() const { return LowGiven(Clamped(high, 0, 255)); }

  HWY_INLINE ChannelGoal Mirrored() const { return {high, low, c, b, a}; }
};

HWY_INLINE ChannelGoal SelectGoal(Mask mask, const ChannelGoal& yes, const ChannelGoal& no) {
  return {Select(mask, yes.low, no.low), Select(mask, yes.high, no.high), Select(mask, yes.a, no.a),
          Select(mask, yes.b, no.b), Select(mask, yes.c, no.c)};
}

struct SubsetGoal {
  ChannelGoal channels[4];
};

/// A subset's endpoints as a block stores them, and the colours that they decode to.
struct Spelling {
  Floats values[8];
  Floats low[4];
  Floats high[4];
  Floats mode;  ///< An `AstcEndpointMode`.
  Floats error;
  Mask is_reversed;  ///< The mode needs the endpoints in the other order than the goal has them.
};

HWY_INLINE void Take(Mask chosen, const Spelling& from, Spelling& to) {
  for (int i = 0; i < 8; ++i) to.values[i] = Select(chosen, from.values[i], to.values[i]);
  for (int c = 0; c < 4; ++c) {
    to.low[c] = Select(chosen, from.low[c], to.low[c]);
    to.high[c] = Select(chosen, from.high[c], to.high[c]);
  }
  to.mode = Select(chosen, from.mode, to.mode);
  to.error = Select(chosen, from.error, to.error);
  to.is_reversed = hn::Or(hn::And(chosen, from.is_reversed), hn::AndNot(chosen, to.is_reversed));
}

HWY_INLINE Floats ModeNumber(AstcEndpointMode mode) {
  return Splat(static_cast<float>(mode));
}

/// Starts a spelling with no error, which is opaque until it is given an alpha.
HWY_INLINE void StartSpelling(Spelling& spelling) {
  for (Floats& value : spelling.values) value = Splat(0);
  for (int c = 0; c < 4; ++c) spelling.low[c] = spelling.high[c] = Splat(255);
  spelling.mode = spelling.error = Splat(0);
  spelling.is_reversed = NoLanes();
}

/// Two stored values, and the two endpoints of a channel that they stand for.
struct Pair {
  Floats values[2];
  Floats low;
  Floats high;
};

HWY_INLINE Pair DirectPair(const ChannelGoal& goal, const EndpointRounder& rounder) {
  const Floats low = rounder.Round(goal.FirstLow());
  const Floats high = rounder.Round(goal.HighGiven(low));
  return {{low, high}, low, high};
}

/// The first value has the low endpoint's lower seven bits. The second has its top bit, and then the
/// difference to the high endpoint in six bits with a sign. Each leaves its last bit unused, which halves the
/// rounding error.
HWY_INLINE Pair OffsetPair(const ChannelGoal& goal, const EndpointRounder& rounder) {
  const auto halved = [](Floats value) { return RoundedDown(value * Splat(0.5F)); };
  const Floats wanted = goal.FirstLow();
  const Floats top = hn::IfThenElseZero(wanted > Splat(127.5F), Splat(128));
  const Floats first = rounder.Round((wanted - top) * Splat(2) + Splat(0.5F));
  const Floats low = top + halved(first);
  const Floats difference = Clamped(goal.HighGiven(low), 0, 255) - low;

  const Floats sign = hn::IfThenElseZero(difference < Splat(-0.5F), Splat(64));
  const Floats quarter = top + sign;
  const Floats second =
      rounder.RoundWithin(quarter + sign + difference * Splat(2) + Splat(0.5F), quarter, quarter + Splat(63));
  const Floats stored_top = hn::IfThenElseZero(second > Splat(127), Splat(128));
  const Floats field = halved(second - stored_top);
  const Floats stored_low = low - top + stored_top;
  return {{first, second}, stored_low, stored_low + field - hn::IfThenElseZero(field > Splat(31), Splat(64))};
}

HWY_NOINLINE inline Pair FitPair(const ChannelGoal& goal, const EndpointRounder& rounder, bool has_offset) {
  return has_offset ? OffsetPair(goal, rounder) : DirectPair(goal, rounder);
}

/// Sets channel `c`, clamped as a decoder clamps it.
HWY_INLINE void SetChannel(const ChannelGoal& goal, int c, Floats low, Floats high, Spelling& spelling,
                           float top = 255) {
  spelling.low[c] = Clamped(low, 0, top);
  spelling.high[c] = Clamped(high, 0, top);
  spelling.error += goal.ErrorOf(spelling.low[c], spelling.high[c]);
}

/// Stores the alpha of the lanes in `with_alpha` at `place`. Their mode is `mode_step` further on.
HWY_INLINE void AddAlpha(const ChannelGoal& goal, const EndpointRounder& rounder, Mask with_alpha,
                         bool has_offset, bool is_mirrored, int place, float mode_step, Spelling& spelling) {
  if (!Any(with_alpha)) return;
  const Pair pair = FitPair(is_mirrored ? goal.Mirrored() : goal, rounder, has_offset);
  spelling.values[place] = pair.values[0];
  spelling.values[place + 1] = pair.values[1];
  const Floats low = Clamped(is_mirrored ? pair.high : pair.low, 0, 255);
  const Floats high = Clamped(is_mirrored ? pair.low : pair.high, 0, 255);
  spelling.low[3] = Select(with_alpha, low, Splat(255));
  spelling.high[3] = Select(with_alpha, high, Splat(255));
  spelling.error += hn::IfThenElseZero(with_alpha, goal.ErrorOf(low, high));
  spelling.mode += hn::IfThenElseZero(with_alpha, Splat(mode_step));
}

/// `colors` is 3, or 1 if only red counts. The decoded green and blue are then given as zero.
HWY_NOINLINE inline void SpellGray(const SubsetGoal& goal, const EndpointRounder& rounder, int colors,
                                   Mask with_alpha, bool has_offset, Spelling& spelling) {
  StartSpelling(spelling);
  ChannelGoal gray = goal.channels[0];
  if (colors == 3) {
    gray.low = (gray.low + goal.channels[1].low + goal.channels[2].low) * Splat(1.0F / 3);
    gray.high = (gray.high + goal.channels[1].high + goal.channels[2].high) * Splat(1.0F / 3);
  }
  const Pair pair = FitPair(gray, rounder, has_offset);
  spelling.values[0] = pair.values[0];
  spelling.values[1] = pair.values[1];
  for (int c = 0; c < 3; ++c)
    SetChannel(goal.channels[c], c, c < colors ? pair.low : Splat(0), c < colors ? pair.high : Splat(0),
               spelling);
  spelling.mode = ModeNumber(has_offset ? AstcEndpointMode::kGrayOffset : AstcEndpointMode::kGray);
  AddAlpha(goal.channels[3], rounder, with_alpha, has_offset, false, 2, 4, spelling);
  // The offset of gray with no alpha has another layout, and that mode has bits to spare anyway.
  if (has_offset) spelling.error = Select(with_alpha, spelling.error, Splat(kNever));
}

/// The three colour channels must share a plane.
HWY_NOINLINE inline void SpellScaled(const SubsetGoal& goal, const EndpointRounder& rounder, Mask with_alpha,
                                     Spelling& spelling) {
  StartSpelling(spelling);
  const auto best_scale = [&](const Floats(&high)[3], const Floats(&low)[3]) {
    return Clamped(Dot(low, high) / (Dot(high, high) + Splat(1e-3F)), 0, 255.0F / 256);
  };
  Floats lows[3];
  Floats highs[3];
  for (int c = 0; c < 3; ++c) {
    lows[c] = goal.channels[c].low;
    highs[c] = goal.channels[c].high;
  }
  const ChannelGoal& red = goal.channels[0];
  const Floats scale = rounder.Round(best_scale(highs, lows) * Splat(256)) * Splat(1.0F / 256);
  const Floats of_low = red.a * scale + red.b;
  const Floats of_high = red.b * scale + red.c;
  const Floats per_total = Splat(1) / (of_low * scale + of_high);
  // The decoder rounds the low endpoint down, which half a unit makes up for.
  for (int c = 0; c < 3; ++c) {
    highs[c] = rounder.Round(((lows[c] + Splat(0.5F)) * of_low + highs[c] * of_high) * per_total);
    lows[c] = goal.channels[c].LowGiven(highs[c]) + Splat(0.5F);
  }
  spelling.values[3] = rounder.Round(best_scale(highs, lows) * Splat(256));
  for (int c = 0; c < 3; ++c) {
    spelling.values[c] = highs[c];
    const Floats low = Rounded(highs[c] * spelling.values[3] * Splat(1.0F / 256) - Splat(255.0F / 512));
    SetChannel(goal.channels[c], c, low, highs[c], spelling);
  }
  spelling.mode = ModeNumber(AstcEndpointMode::kRgbScale);
  AddAlpha(goal.channels[3], rounder, with_alpha, false, false, 4, 4, spelling);
}

/// If the first stored colour is the brighter, a decoder swaps the two, and moves their red and green halfway
/// to their blue. That is called blue contraction, and it halves the rounding error of colours near gray.
HWY_NOINLINE inline void SpellRgb(const SubsetGoal& goal, const EndpointRounder& rounder, Mask with_alpha,
                                  bool has_offset, bool is_contracted, Spelling& spelling) {
  StartSpelling(spelling);
  Floats rise = Splat(0);
  Pair blue = {{}, Splat(0), Splat(0)};
  for (const int c : {2, 0, 1}) {
    ChannelGoal stored = is_contracted ? goal.channels[c].Mirrored() : goal.channels[c];
    if (is_contracted && c != 2) {
      stored.low = stored.low * Splat(2) + Splat(0.5F) - blue.low;
      stored.high = stored.high * Splat(2) + Splat(0.5F) - blue.high;
    }
    Pair pair = FitPair(stored, rounder, has_offset);
    if (c == 2) blue = pair;
    spelling.values[2 * c] = pair.values[0];
    spelling.values[2 * c + 1] = pair.values[1];
    rise += pair.high - pair.low;
    if (is_contracted)
      pair = {{},
              RoundedDown((pair.high + blue.high) * Splat(0.5F)),
              RoundedDown((pair.low + blue.low) * Splat(0.5F))};
    SetChannel(goal.channels[c], c, pair.low, pair.high, spelling);
  }
  spelling.mode = ModeNumber(has_offset ? AstcEndpointMode::kRgbOffset : AstcEndpointMode::kRgb);
  AddAlpha(goal.channels[3], rounder, with_alpha, has_offset, is_contracted, 6, 4, spelling);

  const Mask falls = rise < Splat(0);
  if (has_offset || is_contracted) {
    spelling.error = Select(is_contracted ? falls : hn::Not(falls), spelling.error, Splat(kNever));
    return;
  }
  spelling.is_reversed = falls;
  for (int c = 0; c < 4; ++c) {
    SwapIf(falls, spelling.values[2 * c], spelling.values[2 * c + 1]);
    SwapIf(falls, spelling.low[c], spelling.high[c]);
  }
}

HWY_INLINE Mask IsFamily(Words families, Family family) {
  return Equal(families, SplatWord(static_cast<std::uint32_t>(family)));
}

/// Gives each lane the best spelling of its family with an offset in `with_offset`, and without one in
/// `direct`. A lane that has no spelling with an offset gets the error `kNever` there.
HWY_NOINLINE inline void SpellLdr(const SubsetGoal& goal, const EndpointRounder& rounder, Words families,
                                  Content content, Spelling& direct, Spelling& with_offset) {
  const Mask gray_alpha = IsFamily(families, Family::kGrayAlpha);
  const Mask scaled_alpha = IsFamily(families, Family::kScaledAlpha);
  const Mask rgba = IsFamily(families, Family::kRgba);
  const Mask gray = hn::Or(IsFamily(families, Family::kGray), gray_alpha);
  const Mask scaled = hn::Or(IsFamily(families, Family::kScaled), scaled_alpha);
  const Mask rgb = hn::Or(IsFamily(families, Family::kRgb), rgba);
  const int colors = content == Content::kRedGreen ? 1 : 3;

  // An offset reaches 32 at most, and gains nothing where the range has every value.
  Floats widest = Splat(0);
  Floats furthest_from_gray = Splat(0);
  for (int c = 0; c < 4; ++c) {
    const ChannelGoal& channel = goal.channels[c];
    widest = hn::Max(widest, hn::Abs(channel.high - channel.low));
    if (c >= 2) continue;
    furthest_from_gray =
        hn::Max(furthest_from_gray,
                hn::Max(hn::Abs(channel.low * Splat(2) - goal.channels[2].low - Splat(127.5F)),
                        hn::Abs(channel.high * Splat(2) - goal.channels[2].high - Splat(127.5F))));
  }
  const Mask is_short = hn::And(rounder.IsCoarse(), widest < Splat(36));
  const Mask can_contract = hn::And(hn::And(rgb, rounder.IsCoarse()), furthest_from_gray < Splat(140));

  Spelling trial;
  if (Any(rgb)) {
    SpellRgb(goal, rounder, rgba, false, false, direct);
  } else {
    StartSpelling(direct);
  }
  StartSpelling(with_offset);
  with_offset.error = Splat(kNever);
  if (Any(gray)) {
    SpellGray(goal, rounder, colors, gray_alpha, false, trial);
    Take(gray, trial, direct);
  }
  if (Any(hn::And(gray_alpha, is_short))) {
    SpellGray(goal, rounder, colors, gray_alpha, true, trial);
    Take(hn::And(gray_alpha, is_short), trial, with_offset);
  }
  if (Any(scaled)) {
    SpellScaled(goal, rounder, scaled_alpha, trial);
    Take(scaled, trial, direct);
  }
  const auto try_rgb = [&](Mask lanes, bool has_offset, bool is_contracted, Spelling& best) {
    if (!Any(lanes)) return;
    SpellRgb(goal, rounder, rgba, has_offset, is_contracted, trial);
    Take(hn::And(lanes, trial.error < best.error), trial, best);
  };
  try_rgb(can_contract, false, true, direct);
  try_rgb(hn::And(rgb, is_short), true, false, with_offset);
  try_rgb(hn::And(can_contract, is_short), true, true, with_offset);
}

}  // namespace galley::HWY_NAMESPACE::astc
HWY_AFTER_NAMESPACE();

#endif
