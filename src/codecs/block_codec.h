// Block compression: 4x4 pixels to 8 or 16 bytes, and back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "codecs/half_image.h"
#include "galley/bytes.h"
#include "galley/settings.h"

namespace galley {

/// BC4 and EAC R keep red; BC5 and EAC RG red and green; BC1 and ETC2 RGB no alpha.
enum class BlockFormat : std::uint8_t { kBc1, kBc3, kBc4, kBc5, kBc7, kEtc2Rgb, kEtc2Rgba, kEacRg, kEacR };

constexpr std::size_t BlockSize(BlockFormat format) {
  using enum BlockFormat;
  return format == kBc1 || format == kBc4 || format == kEtc2Rgb || format == kEacR ? 8 : 16;
}

/// Fills `out` with the blocks from number `first` on. Blocks are numbered row by row through one image after
/// another, so that the small mips of a chain share vectors. Partial blocks are padded from the edge.
/// A block's bytes depend on its own pixels alone, so the work may be split anywhere. Any thread.
void EncodeBlocks(BlockFormat format, Quality quality, std::span<const Image> images, std::size_t first,
                  std::span<std::uint8_t> out);

/// About as many blocks as EncodeBlocks does in a millisecond.
std::size_t BlocksPerChunk(BlockFormat format, Quality quality);

/// `blocks` must cover `size`. Channels that the format lacks read as a GPU reads them: 0, and alpha 255.
Image DecodeBlocks(BlockFormat format, ByteSpan blocks, Extent size);

/// The same for BC6H, which has 16 bytes to a block and no alpha.
void EncodeBc6h(Quality quality, std::span<const HalfImage> images, std::size_t first,
                std::span<std::uint8_t> out);
HalfImage DecodeBc6h(ByteSpan blocks, Extent size);

}  // namespace galley
