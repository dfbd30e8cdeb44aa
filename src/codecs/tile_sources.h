// Finds the blocks of a tile that repeat an earlier block.
#pragma once

#include <vector>

#include "formats/blocks/tile.h"

namespace galley {

/// Returns how far back the source of each block is, or zero for a block that has none. Two blocks are the
/// same if their `item_size` bytes in `items` are. Of several sources it takes the one that costs the fewest
/// bits to name.
std::vector<std::uint16_t> FindRepeats(const TileLayout& tile, ByteSpan items, std::size_t item_size);

}  // namespace galley
