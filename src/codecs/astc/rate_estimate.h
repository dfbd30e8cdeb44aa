// A quick estimate of what the pak codec spends on an ASTC block, by which the encoder weighs its modes.
#pragma once

#include "formats/astc/block.h"

namespace galley {

/// The block has `subsets` subsets, which together have `endpoint_count` values in `endpoint_range`.
constexpr float EstimatedAstcBits(const AstcWeightMode& mode, int subsets, int endpoint_count,
                                  AstcRange endpoint_range) {
  // These were fitted for the least error plus price times bits after `rdo`, on the pictures of astcenc's
  // test set. An endpoint's range counts little, because `rdo` rounds the values of a fine range to coarser
  // steps.
  return 0.75F * static_cast<float>(mode.Bits()) + 2.5F * static_cast<float>(endpoint_count) +
         0.15F * static_cast<float>(SequenceBits(endpoint_range, endpoint_count)) + (subsets > 1 ? 17 : 0);
}

}  // namespace galley
