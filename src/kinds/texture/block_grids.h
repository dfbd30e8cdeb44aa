// Describes the blocks of a KTX2 file, for `Cooker::Blocks`.
#pragma once

#include <vector>

#include "galley/block_grid.h"
#include "kinds/texture/usage.h"

namespace galley {

BlockContent ContentOf(TextureUsage usage);

/// Returns nothing if `ktx2` is damaged or has plain pixels. `start` is where it lies in the cooked bytes.
std::vector<BlockGrid> FindBlockGrids(ByteSpan ktx2, ByteSize start = {});

}  // namespace galley
