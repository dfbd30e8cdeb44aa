// Fits one candidate in each lane. The lanes share a layout and a grid, and differ in all else.
//
// The fit starts from a sketch's lines, and then chooses endpoints for the weights and weights for the
// endpoints in turn. Its error is that of the texels that a decoder will give.
#if defined(GALLEY_CODECS_ASTC_FIT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ASTC_FIT_INL_H
#undef GALLEY_CODECS_ASTC_FIT_INL_H
#else
#define GALLEY_CODECS_ASTC_FIT_INL_H
#endif

#include "codecs/astc/endpoints-inl.h"
#include "codecs/astc/hdr_endpoints-inl.h"
#include "codecs/astc/weights-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::astc {

/// Each subset's `Family`, in this many bits.
inline constexpr int kFamilyBits = 4;

/// What a vector of candidates is to be.
struct FitTask {
  const Footprint& footprint;
  const Grid& grid;
  const Texels& texels;
  const Division& division;
  WeightRounder weight_rounder;
  EndpointRounder endpoint_rounder;
  Words families;
};

/// The fields of a fitted block, as bytes in words.
struct FittedFields {
  static constexpr int kEndpointsStart = 1;  ///< The first word has each subset's endpoint mode.
  static constexpr int kWeightsStart = 8;    ///< Each subset has two words of endpoint values before this.
  static constexpr int kWordCount = kWeightsStart + kMostAstcWeights / 4;

  Words words[kWordCount];
  Floats error;
};

/// How far the low and the high end of a line are moved along it, in steps of the endpoints' range. Where the
/// error is mostly that of rounding to 8 bits, least squares cannot see which ends hit the texels exactly.
using Nudge = std::array<float, 2>;
inline constexpr std::array<Nudge, 12> kNudges = {{{-0.6F, 0},
                                                   {0, 0.6F},
                                                   {0.6F, 0},
                                                   {0, -0.6F},
                                                   {-0.6F, 0.6F},
                                                   {0.6F, 0.6F},
                                                   {0.6F, -0.6F},
                                                   {-0.6F, -0.6F},
                                                   {-1.2F, 0},
                                                   {0, 1.2F},
                                                   {1.2F, 0},
                                                   {0, -1.2F}}};

class Fitter {
 public:
  Fitter(const FitTask& task, const Ends* sketched)
      : task_(task), texels_(task.texels), division_(task.division) {
    std::copy_n(sketched, division_.subsets, ends_);
  }

  /// Each step from number `first_judged` on may give the result.
  void Run(const FitEffort& effort, int first_judged, FittedFields& best) {
    for (int plane = 0; plane < division_.planes; ++plane) {
      Project(texels_, division_, plane, ends_, ideal_);
      StartWeights(task_.footprint, task_.grid, division_, task_.weight_rounder, effort,
                   task_.grid.is_full ? EndlessRoom() : RoomOf(texels_, division_, plane, ends_), ideal_,
                   weights_[plane]);
      Decode(plane);
    }
    for (int step = 0; step < effort.steps; ++step) {
      if (step % 2 == 0) {
        ChooseEndpoints();
      } else {
        ChooseWeights(effort.sweeps);
      }
      if (step >= first_judged) KeepIfBetter(step == first_judged, best);
    }
    for (std::size_t nudge = 0; nudge < static_cast<std::size_t>(effort.nudges); ++nudge) {
      ChooseEndpoints(kNudges[nudge]);
      ChooseWeights(effort.sweeps);
      ChooseEndpoints();
      KeepIfBetter(false, best);
    }
  }

 private:
  void ChooseWeights(int sweeps) {
    for (int plane = 0; plane < division_.planes; ++plane) {
      Project(texels_, division_, plane, ends_, ideal_);
      RoundWeights(task_.grid, ideal_, task_.weight_rounder, sweeps, weights_[plane]);
      Decode(plane);
    }
  }

  const Floats* TexelWeights(int plane) const {
    return task_.grid.is_full ? weights_[plane] : decoded_[plane];
  }

  void Decode(int plane) {
    if (!task_.grid.is_full) DecodeWeights(task_.grid, weights_[plane], decoded_[plane]);
  }

  /// Sets the goals of the channels in one plane, by least squares.
  template <int Channels, bool HasMembers>
  HWY_NOINLINE void AimAt(int plane, const Mask* members, SubsetGoal& goal) const {
    const Floats* const weights = TexelWeights(plane);
    Floats number = Splat(0);
    Floats sum = Splat(0);
    Floats squares = Splat(0);
    Floats sums[4] = {Splat(0), Splat(0), Splat(0), Splat(0)};
    Floats products[4] = {Splat(0), Splat(0), Splat(0), Splat(0)};
    for (int i = 0; i < texels_.count; ++i) {
      const auto own = [&](Floats value) {
        return HasMembers ? hn::IfThenElseZero(members[i], value) : value;
      };
      const Floats weight = own(weights[i]);
      number += own(Splat(1));
      sum += weight;
      squares += weight * weight;
      for (int c = 0; c < Channels; ++c) {
        sums[c] += own(texels_.values[c][i]);
        products[c] += weight * texels_.values[c][i];
      }
    }
    // A little more spread than the weights have keeps the line short where they are all alike.
    const Floats per_number = Splat(1) / number;
    const Floats mean_weight = sum * per_number;
    const Floats per_spread = Splat(1) / (squares - sum * mean_weight + Splat(0.1F));
    const Floats high_share = squares * Splat(1.0F / 4096);
    const Floats both_share = sum * Splat(1.0F / 64) - high_share;
    const Floats low_share = number - sum * Splat(1.0F / 64) - both_share;
    for (int c = 0; c < 4; ++c) {
      const Floats slope = (products[c] - sums[c] * mean_weight) * per_spread;
      const Floats low = texels_.origin[c] + (sums[c] * per_number - slope * mean_weight);
      const ChannelGoal own = {low, low + slope * Splat(64), low_share + Splat(1e-3F), both_share,
                               high_share + Splat(1e-3F)};
      goal.channels[c] = plane == 0 ? own : SelectGoal(division_.in_second_plane[c], own, goal.channels[c]);
    }
  }

  /// Channels that hardly change along the line stay where they are.
  HWY_INLINE void Move(SubsetGoal& goal, Nudge nudge) const {
    for (ChannelGoal& channel : goal.channels) {
      const Floats unit =
          Clamped((channel.high - channel.low) * Splat(0.1F), -1, 1) * task_.endpoint_rounder.Step();
      channel.low += unit * Splat(nudge[0]);
      channel.high += unit * Splat(nudge[1]);
    }
  }

  HWY_NOINLINE void ChooseEndpoints(Nudge nudge = {}) {
    Spelling with_offsets[kMostSubsets];
    Words families[kMostSubsets];
    Floats gain = Splat(0);
    Mask is_mixed = NoLanes();
    for (int s = 0; s < division_.subsets; ++s) {
      SubsetGoal goal;
      for (int plane = 0; plane < division_.planes; ++plane) {
        WithChannels(texels_, [&](auto channels) {
          division_.subsets > 1 ? AimAt<channels, true>(plane, division_.members[s], goal)
                                : AimAt<channels, false>(plane, nullptr, goal);
        });
      }
      if (nudge != Nudge{}) Move(goal, nudge);
      families[s] = hn::ShiftRightSame(task_.families, kFamilyBits * s) & SplatWord((1U << kFamilyBits) - 1);
      is_mixed = hn::Or(is_mixed, hn::Not(Equal(families[s], families[0])));
      if (texels_.content == Content::kHdr) {
        SpellHdr(goal, task_.endpoint_rounder, families[s], spellings_[s]);
      } else {
        SpellLdr(goal, task_.endpoint_rounder, families[s], texels_.content, spellings_[s], with_offsets[s]);
        gain += spellings_[s].error - with_offsets[s].error;
      }
    }
    // Subsets of one family must agree on their mode, since saying that they differ takes bits.
    for (int s = 0; s < division_.subsets; ++s) {
      Spelling& spelling = spellings_[s];
      if (texels_.content != Content::kHdr) {
        const Mask takes_offset = Select(is_mixed, spelling.error - with_offsets[s].error, gain) > Splat(0);
        if (Any(takes_offset)) Take(takes_offset, with_offsets[s], spelling);
      }
      for (int c = 0; c < 4; ++c) {
        ends_[s].low[c] = spelling.low[c] - texels_.origin[c];
        ends_[s].high[c] = spelling.high[c] - texels_.origin[c];
      }
      if (Any(spelling.is_reversed)) Reverse(s, spelling.is_reversed);
    }
  }

  /// Turns a subset's weights around. That cannot be done to a grid that subsets share, whose fit is then
  /// poor.
  void Reverse(int subset, Mask lanes) {
    const Mask* const members = division_.MembersOf(subset);
    if (members != nullptr && !task_.grid.is_full) return;
    for (int plane = 0; plane < division_.planes; ++plane) {
      for (int i = 0; i < task_.grid.width * task_.grid.height; ++i) {
        Floats& weight = weights_[plane][i];
        weight = Select(members != nullptr ? hn::And(lanes, members[i]) : lanes, Splat(64) - weight, weight);
      }
      Decode(plane);
    }
  }

  template <int Channels, bool HasMembers, bool HasTwoPlanes>
  HWY_NOINLINE Floats ErrorOf(int subset) const {
    // Decoded values are rounded to 8 bits with halves going up. Those of HDR have finer steps, so they are
    // not.
    const bool is_hdr = texels_.content == Content::kHdr;
    const Floats rounder = Splat(is_hdr ? 0 : kRounder);
    Floats starts[Channels];
    Floats slopes[Channels];
    Floats errors[Channels];
    for (int c = 0; c < Channels; ++c) {
      starts[c] = ends_[subset].low[c] + Splat(is_hdr ? 0 : 1.0F / 128);
      slopes[c] = (ends_[subset].high[c] - ends_[subset].low[c]) * Splat(1.0F / 64);
      errors[c] = Splat(0);
    }
    const Floats* const first = TexelWeights(0);
    const Floats* const second = TexelWeights(1);
    for (int i = 0; i < texels_.count; ++i) {
      for (int c = 0; c < Channels; ++c) {
        const Floats weight =
            HasTwoPlanes ? Select(division_.in_second_plane[c], second[i], first[i]) : first[i];
        const Floats miss = ((starts[c] + slopes[c] * weight) + rounder) - rounder - texels_.values[c][i];
        errors[c] = HasMembers ? Select(division_.members[subset][i], errors[c] + miss * miss, errors[c])
                               : errors[c] + miss * miss;
      }
    }
    for (int c = 1; c < Channels; ++c) errors[0] += errors[c];
    return errors[0];
  }

  HWY_NOINLINE void KeepIfBetter(bool is_first, FittedFields& best) const {
    Floats error = Splat(0);
    WithChannels(texels_, [&](auto channels) {
      for (int s = 0; s < division_.subsets; ++s) {
        error += division_.subsets > 1   ? ErrorOf<channels, true, false>(s)
                 : division_.planes == 2 ? ErrorOf<channels, false, true>(s)
                                         : ErrorOf<channels, false, false>(s);
      }
    });
    const Mask better = is_first ? AllLanes() : error < best.error;
    if (!Any(better)) return;
    const auto keep = [&](int word, const auto& byte_at) {
      const Words bytes = ToWords(byte_at(0) + byte_at(1) * Splat(256)) |
                          hn::ShiftLeft<16>(ToWords(byte_at(2) + byte_at(3) * Splat(256)));
      best.words[word] = is_first ? bytes : Select(better, bytes, best.words[word]);
    };
    best.error = is_first ? error : hn::Min(error, best.error);
    keep(0,
         [&](int s) { return s < HWY_MIN(division_.subsets, kMostSubsets) ? spellings_[s].mode : Splat(0); });
    for (int word = 0; word < 2 * division_.subsets; ++word) {
      keep(FittedFields::kEndpointsStart + word,
           [&](int i) { return spellings_[word / 2].values[4 * (word % 2) + i]; });
    }
    const int count = task_.grid.width * task_.grid.height * division_.planes;
    const int plane_bit = division_.planes - 1;
    for (int first = 0; first < count; first += 4) {
      keep(FittedFields::kWeightsStart + first / 4, [&](int i) {
        const int place = HWY_MIN(first + i, count - 1);
        return weights_[place & plane_bit][place >> plane_bit];
      });
    }
  }

  Floats weights_[2][kMostTexels];  ///< For each plane, these are the grid's weights.
  Floats decoded_[2]
                 [kMostTexels];  ///< For each plane, these are the texels' weights, unless the grid is full.
  IdealWeights ideal_;
  Ends ends_[kMostSubsets];
  Spelling spellings_[kMostSubsets];
  const FitTask& task_;
  const Texels& texels_;
  const Division& division_;
};

}  // namespace galley::HWY_NAMESPACE::astc
HWY_AFTER_NAMESPACE();

#endif
