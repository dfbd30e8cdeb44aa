// How much work each quality spends on an ASTC block. The encoder's speed and error are tuned here.
#pragma once

#include <array>

#include "codecs/astc/options.h"
#include "galley/settings.h"

namespace galley::astc {

inline constexpr int kMostRanks = 16;

struct LayoutEffort {
  float floor = 0;   ///< A block skips the layout if its predicted error for each texel is no more than this.
  int patterns = 0;  ///< The number of partitions that are ranked.
  int variants = 0;  ///< The most partitions, or channels for a second plane, that are sketched.
  float promise = 0;  ///< A variant is sketched if its rough error is less than this times the least so far.
  int options = 0;    ///< The most options that one sketch nominates.
};

struct FitEffort {
  int stretches = 1;  ///< How many of `kStretches` are tried.
  int steps = 1;      ///< Steps choose endpoints and weights in turn, starting with endpoints.
  int sweeps = 1;     ///< How often a step goes over the weights of a grid that is not full.
  int nudges = 0;     ///< How many of `kNudges` are tried after the steps.
};

struct Effort {
  std::array<LayoutEffort, kLayoutCount> layouts;

  float slack =
      1;  ///< An option is nominated if its predicted error is below this times the block's least so far.
  float promise = 1;  ///< After a block's first fit, a candidate needs a predicted error below this times
                      ///< that fit's error.
  FitEffort fit;

  /// Each candidate whose error is at most this times the block's least is fitted again, with more care. With
  /// no steps in `polish`, none is.
  float polish_slack = 0;
  FitEffort polish;
};

// clang-format off
inline constexpr Effort kFastEffort = {
    .layouts = {{{.options = 2},
                 {.floor = 2.7F, .variants = 1, .promise = 0.5F, .options = 2},
                 {.floor = 20, .patterns = 48, .variants = 1, .promise = 0.55F, .options = 2}}},
    .slack = 1.6F, .promise = 0.75F, .fit = {.stretches = 2, .steps = 2}};

inline constexpr Effort kNormalEffort = {
    .layouts = {{{.options = 4},
                 {.floor = 1.3F, .variants = 1, .promise = 0.7F, .options = 3},
                 {.floor = 2.5F, .patterns = 192, .variants = 2, .promise = 0.85F, .options = 3},
                 {.floor = 200, .patterns = 128, .variants = 1, .promise = 0.5F, .options = 2}}},
    .slack = 1.7F, .promise = 0.93F, .fit = {.stretches = 2, .steps = 2},
    .polish_slack = 1, .polish = {.stretches = 10, .steps = 3}};

inline constexpr Effort kBestEffort = {
    .layouts = {{{.options = 12},
                 {.variants = 2, .promise = 1.2F, .options = 6},
                 {.patterns = 1024, .variants = 11, .promise = 1.3F, .options = 4},
                 {.floor = 1, .patterns = 1024, .variants = 6, .promise = 1.1F, .options = 3}}},
    .slack = 2, .promise = 1.27F, .fit = {.stretches = 4, .steps = 2},
    .polish_slack = 1.1F, .polish = {.stretches = 25, .steps = 5, .sweeps = 2, .nudges = 12}};
// clang-format on

constexpr Effort EffortFor(Quality quality) {
  return quality == Quality::kFast ? kFastEffort : quality == Quality::kNormal ? kNormalEffort : kBestEffort;
}

}  // namespace galley::astc
