// Which subset and which weights each texel of an ASTC block has.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace galley {

/// The pattern that a partition's seed gives. Each subset has a ramp over the block that wraps around at 64,
/// and a texel belongs to the first subset whose ramp is highest there.
class AstcPartition {
 public:
  AstcPartition(int seed, int subsets, int texels_in_block);

  int SubsetAt(int x, int y) const {
    // The subset is in the low bits, reversed so that the first of two equal ramps gives the greater key.
    int greatest = 0;
    for (int subset = 0; subset < 4; ++subset) {
      const Ramp& ramp = ramps_[static_cast<std::size_t>(subset)];
      greatest = std::max(greatest, 4 * ((ramp.across * x + ramp.down * y + ramp.start) & 63) + 3 - subset);
    }
    return 3 - greatest % 4;
  }

 private:
  struct Ramp {
    int across = 0;
    int down = 0;
    int start = 0;
  };
  std::array<Ramp, 4> ramps_{};
};

/// Where a texel lies along one axis of a grid of weights.
struct AstcGridPlace {
  int index = 0;     ///< The weight at or before the texel.
  int fraction = 0;  ///< How far the texel lies towards the next weight, in sixteenths.
};

constexpr AstcGridPlace GridPlaceOf(int texel, int block_side, int grid_side) {
  const int sixteenths = ((1024 + block_side / 2) / (block_side - 1) * texel * (grid_side - 1) + 32) >> 6;
  return {sixteenths / 16, sixteenths % 16};
}

/// Returns how many sixteenths of a texel's weight come from each of the four weights around it, row by row.
constexpr std::array<int, 4> InfillShares(AstcGridPlace x, AstcGridPlace y) {
  const int both = (x.fraction * y.fraction + 8) >> 4;
  return {16 - x.fraction - y.fraction + both, x.fraction - both, y.fraction - both, both};
}

}  // namespace galley
