// Compresses a tile of GPU blocks for a pak. formats/blocks/tile.h has the bytes.
#pragma once

#include <optional>

#include "formats/blocks/lane_target.h"
#include "formats/blocks/tile.h"

namespace galley {

/// Returns the target that `ActiveSimdLevel` allows.
LaneTarget ActiveLaneTarget();

/// Returns nothing if a BC block has a reserved mode. The result does not depend on the instruction set. Any
/// thread.
std::optional<Bytes> EncodeTile(const TileLayout& tile, ByteSpan blocks);

}  // namespace galley
