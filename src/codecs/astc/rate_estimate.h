// A quick estimate of what the pak codec spends on an ASTC block, by which the encoder weighs its modes.
#pragma once

#include "formats/astc/block.h"

namespace galley {

/// The block has `subsets` subsets, which together have `endpoint_count` values in `endpoint_range`.
constexpr float EstimatedAstcBits(const AstcWeightMode& mode, int subsets, int endpoint_count,
                                  AstcRange endpoint_range) {
  return 0.85F * static_cast<float>(mode.Bits()) +
         0.65F * static_cast<float>(SequenceBits(endpoint_range, endpoint_count)) + (subsets > 1 ? 11 : 0);
}

}  // namespace galley
