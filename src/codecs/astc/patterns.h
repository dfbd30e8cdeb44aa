// The distinct partitions of a block, in an order that makes it cheap to try them all.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace galley::astc {

/// ASTC allows a fourth subset, which leaves too few bits for endpoints to gain anything.
inline constexpr int kMostSubsets = 3;

struct Pattern {
  std::array<std::uint64_t, kMostSubsets> members{};  ///< Each subset has a bit for each of its texels.
  std::uint16_t seed = 0;
};

/// A walk through patterns, each of which differs from the one before in a few texels. It keeps a sum over
/// each subset but one. Those sums are numbered as suits the walk, and not as the subsets are.
struct PatternWalk {
  struct Step {
    Pattern pattern;

    /// Each share is one over the number of texels in a sum. The last share is for the texels that are in no
    /// sum.
    std::array<float, kMostSubsets> shares{};

    /// For each sum, `moves` has the texels that join it up to the first of these, and then those that leave.
    std::array<std::array<std::uint16_t, 2>, kMostSubsets - 1> ends{};
  };
  std::vector<Step> steps;
  std::vector<std::uint8_t> moves;
};

/// Returns a walk through at most `count` patterns, which are chosen to be simple and unlike each other.
PatternWalk MakePatternWalk(int side, int subsets, std::size_t count);

}  // namespace galley::astc
