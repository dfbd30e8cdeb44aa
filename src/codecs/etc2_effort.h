// How hard the ETC2 encoder searches at each quality.
#pragma once

#include <array>
#include <span>

#include "galley/settings.h"

namespace galley {

/// A way to cut a block's pixels into two clusters, across their widest spread.
struct Etc2Cut {
  float light_weight;  ///< How much a difference of brightness counts, beside one of hue.
  float balance;       ///< Where the cut lies, from 0 at one end of the spread to 1 at the other.
};

struct Etc2Effort {
  /// Whether halves are fitted both side by side and stacked, or only in the way that is predicted to win.
  bool tries_both_flips;
  std::span<const float> shifts;  ///< How far from each half's mean brightness its base is tried, in codes.
  int half_rounds;                ///< How often bases and indices are fitted to each other.

  float floor;  ///< A block with no more squared error than this is not tried in the T and H modes.
  std::span<const Etc2Cut> cuts;
  float promise;  ///< A mode is fitted if its predicted error is within this factor of the block's error,
  float slack;    ///< and within this factor of the least that is predicted for the same cut.
  int cluster_rounds;
};

inline Etc2Effort Etc2EffortFor(Quality quality) {
  static constexpr std::array kNearShifts = {-0.6F, 0.6F};
  static constexpr std::array kAllShifts = {-0.33F, 0.33F, -0.67F, 0.67F, -1.0F,
                                            1.0F,   -1.5F, 1.5F,   -2.2F, 2.2F};
  static constexpr std::array<Etc2Cut, 1> kOneCut = {{{0.4F, 0.5F}}};
  static constexpr std::array<Etc2Cut, 2> kTwoCuts = {{{0.4F, 0.35F}, {0.4F, 0.65F}}};
  static constexpr std::array<Etc2Cut, 5> kAllCuts = {
      {{0.3F, 0.2F}, {0.3F, 0.5F}, {0.3F, 0.8F}, {1, 0.33F}, {1, 0.67F}}};
  if (quality == Quality::kFast) return {false, {}, 1, 2000, kOneCut, 1, 1, 1};
  if (quality == Quality::kNormal) return {false, kNearShifts, 1, 400, kTwoCuts, 1.3F, 1, 2};
  return {true, kAllShifts, 2, 100, kAllCuts, 2, 1.5F, 3};
}

}  // namespace galley
