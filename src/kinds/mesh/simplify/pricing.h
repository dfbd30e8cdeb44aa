// The cost of a collapse, as a length.
//
// The cost of its shape is the larger of two estimates. The quadric remembers the planes of the full mesh,
// but as an average it misses a limb that shrinks along itself. The other is the hub's true distance from the
// triangles that replace it, with the drift that the hub already carried.
//
// The attributes are then compared at that nearest place, and each difference is turned into a length.
#pragma once

#include "kinds/mesh/simplify/fan.h"

namespace galley::mesh {

inline constexpr float kNever = std::numeric_limits<float>::infinity();

struct Offer {
  float cost = kNever;
  std::uint32_t target = kNoIndex;
  double drift = 0;  ///< What the target would carry.
};

/// Returns a cost that no collapse of the hub is below. It is quick to work out.
float LeastCost(const Fan& fan);

enum class Search : std::uint8_t { kCheapest, kFirstThatFits };

/// Returns a collapse of the hub. If all cost more than `most`, only the cost is of use, and it may be
/// understated, but is still more than `most`.
Offer BestOffer(const Fan& fan, float most, Search search);

}  // namespace galley::mesh
