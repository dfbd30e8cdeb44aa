// Rate-distortion optimisation of LDR ASTC blocks. rdo.cpp describes the search.
#pragma once

#include "codecs/astc/encoder.h"
#include "codecs/rdo.h"

namespace galley {

/// Does for ASTC what `EncodeTileWithRdo` does for the BC formats. A block of one colour is exact, and one
/// that is all opaque or all clear stays so.
void EncodeAstcTileWithRdo(const AstcEncoding& encoding, const RdoGoal& goal, const Image& pixels,
                           std::span<std::uint8_t> out);

/// Returns the picture that a tile of LDR blocks holds, so that `rdo` can be tried on cooked blocks.
Image PixelsOfAstcTile(const TileLayout& tile, ByteSpan blocks);

}  // namespace galley
