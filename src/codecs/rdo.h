// Rate-distortion optimisation: encodes blocks so that the pak codec needs fewer bits for them.
#pragma once

#include <optional>

#include "codecs/block_codec.h"
#include "formats/blocks/tile.h"

namespace galley {

struct RdoGoal {
  static constexpr int kMostLevel = 100;

  int level = 0;  ///< The setting `rdo`. At 0 there is no such optimisation.
  BlockContent content = BlockContent::kColor;
};

/// Returns `kOther` for a format that the pak codec has no model of.
BlockEncoding EncodingOf(BlockFormat format);

/// Returns the format of an encoding that `EncodeTileWithRdo` can write.
std::optional<BlockFormat> RdoFormatOf(BlockEncoding encoding);

/// Fills `out` with the blocks of one tile, row by row. Each block minimises its error plus a multiple of the
/// bits that `EncodeTile` will spend on it, which depend on the blocks before it. So the bytes depend on the
/// whole tile, and on nothing outside it. `pixels` has at most `kTileSide` blocks a side. Any thread.
void EncodeTileWithRdo(BlockFormat format, Quality quality, const RdoGoal& goal, const Image& pixels,
                       std::span<std::uint8_t> out);

}  // namespace galley
