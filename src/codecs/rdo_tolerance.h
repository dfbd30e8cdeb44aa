// How much error each block of a picture can hide.
#pragma once

#include <vector>

#include "codecs/rdo.h"

namespace galley {

/// Returns, for each block, the squared error that is worth one bit. `blocks` has the 16 pixels of each block
/// in turn, and `channels` has a set byte for each channel that the format stores.
std::vector<float> MeasureTolerances(const TileLayout& tile, std::span<const Pixel> blocks, Pixel channels,
                                     const RdoGoal& goal);

}  // namespace galley
