// What the block encoders read: a run of blocks, copied side by side.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "codecs/image.h"
#include "galley/settings.h"

namespace galley {

/// The most lanes of any target. Buffers are padded to it, so that kernels need no partial loads.
inline constexpr std::size_t kMaxLanes = 16;

/// Enough that few vectors run part empty, and few enough to stay in the second-level cache.
inline constexpr std::size_t kMaxStripBlocks = 2048;

struct BlockStrip {
  Image pixels;  ///< Four rows. Block `i` starts at column `4 * i`. Padded with zeros to kMaxLanes blocks.
  std::size_t count = 0;
};

void EncodeBc7Strip(const BlockStrip& strip, Quality quality, std::span<std::uint8_t> out);

/// One BC4 block for each of the first `channels` of each block: two make BC5.
void EncodeBc4Strip(const BlockStrip& strip, int channels, Quality quality, std::span<std::uint8_t> out);

}  // namespace galley
