// Decodes a tile of ASTC blocks. astc_model.h has the bytes.
#pragma once

#include "formats/blocks/tile.h"

namespace galley {

/// `coded` is what follows the tile's checksum, and `out` has the tile's size. Any bytes are safe. Returns
/// false for some damage, and the caller must check the checksum for the rest.
[[nodiscard]] bool DecodeAstcTile(const TileLayout& tile, ByteSpan coded, std::span<std::uint8_t> out);

}  // namespace galley
