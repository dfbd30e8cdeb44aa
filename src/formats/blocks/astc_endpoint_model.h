// Predicts the endpoint values of an ASTC block.
//
// The prediction is made for colours, and then turned into what the endpoint mode stores. Channels are coded
// in the order blue, green, red, alpha, because blue contraction stores red and green relative to blue. The
// first channel is predicted from the neighbours' borders and lines. Each later one follows the channel
// before it, by a slope that the lines of the nearby blocks give.
//
// ASTC gives the endpoints all bits that the weights leave, which are often more than a picture needs. So a
// block has a *coarseness*: each value lies a multiple of two to that power from its prediction, or at an end
// of its range. `rdo` chooses such values, and the low bits then cost nothing.
#pragma once

#include <bit>
#include <cstdlib>

#include "formats/blocks/astc_borders.h"
#include "formats/blocks/astc_odds.h"

namespace galley {

inline constexpr unsigned kMostAstcCoarseness = 3;

/// Predicted colours are in these parts of a channel's step.
inline constexpr int kAstcColorParts = 16;

/// How far a block's endpoint values missed their predictions. A value's place is twice its channel, plus 1
/// for the second value of a pair.
using AstcEndpointMisses = std::array<std::uint8_t, 8>;

/// What the endpoints of all subsets of a block are predicted from. Colours are in `kAstcColorParts`.
struct AstcEndpointContext {
  std::array<int, 4> border{};               ///< The mean of some texels that touch the block.
  std::array<std::array<int, 4>, 2> line{};  ///< The mean of the neighbours' lines.

  /// How much each channel changes with the one that is coded before it, in 64ths.
  std::array<int, 4> slopes{};
  std::array<int, 8> misses{};  ///< The sums of the neighbours' misses.

  /// HDR values are packed bits and not colours. Each is predicted to be as it was in the block to the left.
  const std::uint8_t* earlier_values = nullptr;
};

/// What a trial's `ChooseEndpoint` is told of a value.
struct AstcEndpointSymbol {
  std::size_t subset = 0;
  std::size_t end = 0;  ///< The end of the line that the value sets.
  std::size_t channel = 0;
  int predicted = 0;  ///< The channel at `mean`, in `kAstcColorParts`.
  int mean = 0;       ///< In parts of `kAstcOne`.

  /// How much `mean` changes with 256 steps of the channel.
  int gain = 0;
  bool is_gray = false;  ///< True if the value sets red and blue as well as green.
};

/// One subset's values, and how they are stored.
struct AstcSubsetValues {
  std::size_t subset = 0;
  AstcEndpointMode mode = AstcEndpointMode::kRgb;
  AstcRange range = AstcRange::k256;
  bool is_contracted = false;
  bool has_company = false;  ///< True if the block has several subsets.
  unsigned coarseness = 0;
  std::uint8_t* values = nullptr;
};

class AstcEndpointModel {
 public:
  /// The channel that each channel is predicted from. Blue comes first, and so does green in a gray mode.
  static constexpr std::array<std::size_t, 4> kGuides = {1, 2, 2, 1};

  template <typename Coder>
  void Code(Coder& coder, const AstcEndpointContext& context, const AstcSubsetValues& subset,
            AstcEndpointMisses& misses) {
    Pass<Coder> pass = {*this, coder, context, subset, misses};
    if (IsHdr(subset.mode) || subset.mode == AstcEndpointMode::kGrayOffset) return pass.CodePackedValues();
    if (HasScale(subset.mode)) {
      pass.CodeScaledColor();
    } else if (IsGray(subset.mode)) {
      pass.template CodePair<1, false>(subset.values);
    } else {
      pass.template CodePair<2, false>(subset.values + 4);
      pass.template CodePair<1, true>(subset.values + 2);
      pass.template CodePair<0, true>(subset.values);
    }
    if (HasAlpha(subset.mode)) pass.template CodePair<3, true>(subset.values + ValueCountOf(subset.mode) - 2);
  }

 private:
  // These shares are in 64ths. They were fitted to the pictures of astcenc's test set.

  /// The first colour lies this far from the neighbours' borders towards the same end of their lines.
  static constexpr int kLineShare = 36;

  /// The first channel's span takes these shares of the neighbours' spans, and of the way back to their
  /// borders.
  static constexpr int kSpanShare = 36;
  static constexpr int kBorderShare = 50;

  /// A later channel's span takes these shares of what the slope leaves of the neighbours' spans, and of the
  /// way back to the prediction that its first value missed.
  static constexpr int kRestShare = 37;
  static constexpr int kReturnShare = 62;

  /// This share of a span counts as activity.
  static constexpr int kActivityShare = 5;
  static constexpr std::size_t kActivityClasses = 10;

  /// Returns the scale of the odds for a value that usually misses by `miss`. Both are in parts of
  /// `kAstcOne`.
  static int ScaleFor(int miss) {
    return std::min({kLeastAstcScale + 3 * miss, 72 + miss - miss / 8, kMostAstcScale});
  }

  /// The kinds of value are those of a subset that is alone, those of one of several, those of a mode with a
  /// scale, and packed ones.
  static constexpr std::size_t kValueKinds = 4;

  /// The coding of one subset. Its *first* colour is the one that the first value of each pair gives.
  template <typename Coder>
  struct Pass {
    AstcEndpointModel& model;
    Coder& coder;
    const AstcEndpointContext& context;
    const AstcSubsetValues& subset;
    AstcEndpointMisses& misses;
    const AstcLevels& levels = EndpointLevels(subset.range);
    const int last = LevelsOf(subset.range) - 1;
    std::size_t first_end = subset.is_contracted ? 1 : 0;
    std::size_t kind = subset.has_company ? 1 : 0;

    /// The channels that have been coded, in `kAstcColorParts`.
    std::array<int, 4> firsts{};
    std::array<int, 4> spans{};

    int NearbyFirst(std::size_t channel) const {
      return context.border[channel] +
             ((context.line[first_end][channel] - context.border[channel]) * kLineShare >> 6);
    }
    int NearbySpan(std::size_t channel) const {
      return context.line[1 - first_end][channel] - context.line[first_end][channel];
    }

    int PredictFirst(std::size_t channel, bool has_guide) const {
      const std::size_t guide = kGuides[channel];
      const int change = has_guide ? (firsts[guide] - NearbyFirst(guide)) * context.slopes[channel] >> 6 : 0;
      return std::clamp(NearbyFirst(channel) + change, 0, 255 * kAstcColorParts);
    }

    int PredictSpan(std::size_t channel, bool has_guide, int predicted_first) const {
      if (!has_guide)
        return (NearbySpan(channel) * kSpanShare +
                (context.border[channel] - firsts[channel]) * kBorderShare) >>
               6;
      const std::size_t guide = kGuides[channel];
      const int nearby_rest = NearbySpan(channel) - (NearbySpan(guide) * context.slopes[channel] >> 6);
      return (spans[guide] * context.slopes[channel] + nearby_rest * kRestShare +
              (predicted_first - firsts[channel]) * kReturnShare) >>
             6;
    }

    /// Codes a number from 0 to `most`. `activity` is any sign, beyond earlier misses, that it is hard to
    /// predict.
    int CodeNumber(AstcEndpointSymbol symbol, std::size_t place, int activity, int most, int number) {
      activity += context.misses[place];
      const auto activity_class =
          std::min<std::size_t>(std::bit_width(static_cast<unsigned>(activity) >> 2U), kActivityClasses - 1);
      const int unit = 16 * kAstcColorParts * 256 * kAstcOne / symbol.gain;
      const unsigned shift = subset.coarseness;
      AstcRunningMean& usual_miss = model.usual_misses_[shift > 0 ? 1 : 0][kind][place][activity_class];
      const int expected = usual_miss.Or(16 + activity * 5);
      const int scale = ScaleFor(static_cast<int>(std::int64_t{expected} * symbol.gain >> (12 + shift)));

      // The coded number counts coarse steps, and `below` of those reach from 0 to the prediction.
      const int center = std::clamp((symbol.mean + kAstcOne / 2) >> 8, 0, most);
      const int round_up = (1 << shift) - 1;
      const int below = (center + round_up) >> shift;
      symbol.mean = below * kAstcOne + ((symbol.mean - center * kAstcOne) >> shift);
      const AstcEndpointOdds odds(model.curve_, symbol.mean, scale,
                                  below + ((most - center + round_up) >> shift));
      int steps = below + ((number - center + (number > center ? round_up : 0)) >> shift);
      if constexpr (kIsTrial<Coder>) {
        AstcEndpointSymbol coarse = symbol;
        coarse.gain >>= shift;
        coarse.is_gray = IsGray(subset.mode) && symbol.channel == 1;
        steps = coder.ChooseEndpoint(odds, coarse, steps);
      }
      number = std::clamp(center + (CodeValue(coder, odds, steps) - below) * (1 << shift), 0, most);

      const int miss = std::abs(number - center) * unit >> 4;
      if constexpr (!kIsTrial<Coder>) usual_miss.Add(miss);
      misses[place] = static_cast<std::uint8_t>(std::min(miss / kAstcColorParts, 255));
      return number;
    }

    /// Returns the gain of a number from 0 to `most` that stands for 0 to 255.
    static int GainOf(int most) { return most * 257; }
    static int MeanOf(int stored, int gain) { return stored * (gain >> 4) >> 8; }

    int RankOf(std::uint8_t value) const { return kDecodes<Coder> ? 0 : levels.rank_of_value[value]; }
    std::uint8_t ValueOf(int rank) const { return levels.value_of_rank[static_cast<std::size_t>(rank)]; }

    /// Codes the two values of one channel. With offsets, the first number is the first value's rank with the
    /// base's top bit above it. The second number is the rank within the half of the range that this bit
    /// selects, turned so that the negative offsets come first.
    template <std::size_t Channel, bool HasGuide>
    void CodePair(std::uint8_t* pair) {
      const bool has_offsets = HasOffsets(subset.mode);
      const int half = (last + 1) / 2;
      const int stretch = Channel < 2 && subset.is_contracted ? 1 : 0;

      const int predicted = PredictFirst(Channel, HasGuide);
      const int most_first = has_offsets ? 2 * last + 1 : last;
      const int first_gain = GainOf(most_first);
      const int first_number = CodeNumber(
          {subset.subset, first_end, Channel, predicted,
           MeanOf(predicted + stretch * (predicted - firsts[2]), first_gain), first_gain << stretch},
          2 * Channel, HasGuide ? 0 : std::abs(NearbySpan(Channel)) * kActivityShare >> 6, most_first,
          RankOf(pair[0]) + (has_offsets && pair[1] > 127 ? last + 1 : 0));
      const int top = first_number > last ? 1 : 0;
      pair[0] = ValueOf(first_number - top * (last + 1));
      const int first = (has_offsets ? BaseOf(pair[0], 128 * top) : pair[0]) * kAstcColorParts;
      firsts[Channel] = (first + stretch * firsts[2]) >> stretch;

      const int span = PredictSpan(Channel, HasGuide, predicted);
      const int stored_span = span + stretch * (span - spans[2]);
      const int gain = GainOf(has_offsets ? 2 * last : last);
      const int mean =
          has_offsets ? half / 2 * kAstcOne + MeanOf(stored_span, gain) : MeanOf(first + stored_span, gain);
      const int turned = RankOf(pair[1]) - top * half + half / 2;
      const int number =
          CodeNumber({subset.subset, 1 - first_end, Channel, firsts[Channel] + span, mean, gain << stretch},
                     2 * Channel + 1, std::abs(span) * kActivityShare >> 6, has_offsets ? half - 1 : last,
                     has_offsets ? turned - (turned >= half ? half : 0) : RankOf(pair[1]));
      pair[1] =
          ValueOf(has_offsets ? number - half / 2 + (top + (number < half / 2 ? 1 : 0)) * half : number);
      const int coded_span =
          has_offsets ? OffsetOf(pair[1]) * kAstcColorParts : pair[1] * kAstcColorParts - first;
      spans[Channel] = (coded_span + stretch * spans[2]) >> stretch;
    }

    /// Codes the colour at the line's high end, and then the scale that gives the low end.
    void CodeScaledColor() {
      const std::size_t own_kind = std::exchange(kind, 2);
      first_end = 1;
      const int gain = GainOf(last);
      for (std::size_t channel = 3; channel-- > 0;) {
        const int predicted = PredictFirst(channel, channel < 2);
        std::uint8_t& value = subset.values[channel];
        value = ValueOf(CodeNumber(
            {subset.subset, 1, channel, predicted, MeanOf(predicted, gain), gain}, 2 * channel,
            channel < 2 ? 0 : std::abs(NearbySpan(channel)) * kActivityShare >> 6, last, RankOf(value)));
        firsts[channel] = value * kAstcColorParts;
      }
      // The scale is coded as the green of the low end. A green of at least 8 keeps the gain within bounds.
      const int green = std::max<int>(subset.values[1], 8);
      const int low = std::clamp(firsts[1] + PredictSpan(1, false, 0), 0, firsts[1]);
      const int scale_gain = gain * 256 / green;
      std::uint8_t& scale = subset.values[3];
      scale = ValueOf(CodeNumber({subset.subset, 0, 1, low, MeanOf(low, scale_gain), scale_gain}, 5,
                                 (firsts[1] - low) * kActivityShare >> 6, last, RankOf(scale)));
      misses[1] = misses[3] = misses[5] / 4;

      // Alpha's pair starts at the low end.
      spans[1] = firsts[1] - (firsts[1] * scale >> 8);
      firsts[1] -= spans[1];
      first_end = 0;
      kind = own_kind;
    }

    void CodePackedValues() {
      kind = 3;
      const int gain = GainOf(last);
      for (std::size_t i = 0; i < static_cast<std::size_t>(ValueCountOf(subset.mode)); ++i) {
        const int predicted = context.earlier_values[i] * kAstcColorParts;
        subset.values[i] = ValueOf(CodeNumber({subset.subset, 0, 0, predicted, MeanOf(predicted, gain), gain},
                                              i, 0, last, RankOf(subset.values[i])));
      }
    }
  };

  const AstcBellCurve& curve_ = AstcBellCurve::Get();

  /// These go by whether the block is coarse, the kind of value, its place, and its class of activity.
  std::array<std::array<std::array<std::array<AstcRunningMean, kActivityClasses>, 8>, kValueKinds>, 2>
      usual_misses_{};
};

}  // namespace galley
