// How much work each quality spends on a BC7 block. The encoder's speed and error are tuned here.
#pragma once

#include <array>
#include <cstdint>

#include "codecs/block_strip.h"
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
  kMode2,
  kMode6Opaque
};
inline constexpr int kBc7ShapeCount = 10;

constexpr Bc7Family FamilyOf(Bc7Shape shape) {
  if (shape == Bc7Shape::kMode6 || shape == Bc7Shape::kMode6Opaque) return Bc7Family::kOneLine;
  return shape < Bc7Shape::kMode1 ? Bc7Family::kTwoPlanes : Bc7Family::kSubsets;
}

/// How far inside the ends of the index range a subset's extreme pixels start, in indices.
struct FitStart {
  float low;
  float high;
};
inline constexpr std::array<FitStart, 5> kFitStarts = {
    {{0, 0}, {0.7F, 0}, {0, 0.7F}, {-0.35F, -0.35F}, {0.35F, 0.35F}}};

struct FitEffort {
  int starts;     ///< Of kFitStarts.
  int rounds;     ///< From each start.
  bool thorough;  ///< Whether endpoints and indices are rounded both ways.
};

inline constexpr int kMaxRanks = 8;

struct PassEffort {
  float floor;    ///< A block whose squared error is no more than this skips the pass.
  int ranks;      ///< The most rotations or partitions that one mode tries. Zero skips the pass.
  float slack;    ///< A candidate is fitted if it is predicted within this factor of the best prediction,
  float promise;  ///< and within this factor of the error that the block already has.
};

struct Bc7Effort {
  FitEffort fit;
  std::array<PassEffort, 3> passes;  ///< For one, two and three subsets.
};

constexpr Bc7Effort EffortFor(Quality quality) {
  constexpr std::array<Bc7Effort, 3> kEfforts = {{
      {{1, 1, false}, {{{0, 1, 1, 0}, {400, 1, 1, 0.9F}, {0, 0, 0, 0}}}},
      {{3, 1, false}, {{{0, 1, 1.3F, 0}, {32, 2, 1.2F, 1.2F}, {200, 1, 1, 1}}}},
      {{5, 1, true}, {{{0, 2, 3, 0}, {8, 4, 1.8F, 2}, {80, 2, 1.3F, 1.4F}}}},
  }};
  return kEfforts.at(static_cast<std::size_t>(quality));
}

}  // namespace galley
