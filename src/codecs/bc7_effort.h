// How much work each quality spends on a BC7 block. The encoder's speed and error are tuned here.
#pragma once

#include <array>
#include <cstdint>

#include "galley/settings.h"

namespace galley {

/// The ways to encode a block. Each has a queue of its own. Mode 4 gives its finer indices to either part.
enum class Bc7Shape : std::uint8_t {
  kMode6,
  kMode5,
  kMode4FineScalar,
  kMode4FineColor,
  kMode1,
  kMode3,
  kMode7,
  kMode0,
  kMode2
};
inline constexpr int kBc7ShapeCount = 9;

/// How far inside the ends of the index range a subset's extreme pixels start, in indices.
struct FitStart {
  float low;
  float high;
};
inline constexpr std::array<FitStart, 8> kFitStarts = {
    {{0, 0}, {-0.35F, -0.35F}, {0.35F, 0.35F}, {0.7F, 0}, {0, 0.7F}, {-0.4F, 0.3F}, {0.3F, -0.4F}, {1, 1}}};

struct FitEffort {
  int starts;     ///< Of kFitStarts.
  int rounds;     ///< From each start.
  bool thorough;  ///< Whether endpoints and indices are rounded both ways.
};

inline constexpr int kMaxRanks = 8;

struct PassEffort {
  float floor;  ///< A block whose squared error is no more than this skips the pass.
  int ranks;    ///< The most rotations or partitions that one mode tries. Zero skips the pass.
  float slack;  ///< A candidate is fitted if it is predicted within this factor of the best.
};

struct Bc7Effort {
  FitEffort fit;
  std::array<PassEffort, 3> passes;  ///< For one, two and three subsets.
};

constexpr Bc7Effort EffortFor(Quality quality) {
  constexpr std::array<Bc7Effort, 3> kEfforts = {{
      {{1, 1, false}, {{{0, 1, 1.0F}, {24, 1, 1.0F}, {0, 0, 0}}}},
      {{1, 2, true}, {{{0, 1, 1.5F}, {8, 2, 1.3F}, {150, 1, 1.1F}}}},
      {{5, 2, true}, {{{0, 4, 4.0F}, {0, 8, 2.0F}, {40, 4, 1.6F}}}},
  }};
  return kEfforts.at(static_cast<std::size_t>(quality));
}

}  // namespace galley
