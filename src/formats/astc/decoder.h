// Turns the fields of an LDR block into its texels, for tools that need a block's error. A GPU's own results
// differ from these by less than one step of 255.
#pragma once

#include "formats/astc/endpoints.h"

namespace galley {

inline constexpr int kLargestAstcSide = 8;

/// A value for each texel of a block, row by row.
template <typename T>
using AstcTexels = std::array<T, std::size_t{kLargestAstcSide} * kLargestAstcSide>;

/// The four weights of a plane that a texel mixes, and how many sixteenths it takes of each. A weight with no
/// share is one of the others again.
struct AstcTexelInfill {
  std::array<std::uint8_t, 4> weights{};
  std::array<std::uint8_t, 4> shares{};
};

/// `side` is 4, 5, 6 or 8, and the grid of `mode` must fit it. Any thread.
const AstcTexels<AstcTexelInfill>& InfillOf(const AstcWeightMode& mode, int side);

AstcTexels<std::uint8_t> SubsetsOfTexels(const AstcBlock& block, int side);

/// Returns the weight of each texel in one plane, from 0 to 64.
AstcTexels<std::uint8_t> WeightsOfTexels(const AstcBlock& block, std::size_t plane, int side);

/// Returns each texel's channels, from 0 to 255 * 64. `block` must be legal at this side.
AstcTexels<AstcColor> DecodeAstcTexels(const AstcBlock& block, int side);

}  // namespace galley
