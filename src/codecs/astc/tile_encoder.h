// Compresses a tile of ASTC blocks for a pak. formats/blocks/astc_model.h has the bytes.
#pragma once

#include "base/byte_io.h"
#include "formats/blocks/tile.h"

namespace galley {

/// Appends what follows the tile's checksum. `blocks` may be any bytes of the tile's size. Any thread.
void EncodeAstcTile(const TileLayout& tile, ByteSpan blocks, ByteWriter& out);

}  // namespace galley
