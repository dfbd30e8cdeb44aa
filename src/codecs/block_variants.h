// The forms of block compression that galley reads in sources, and never writes.
#pragma once

#include "codecs/block_codec.h"

namespace galley {

enum class BlockVariant : std::uint8_t {
  kOrdinary,
  kOneBitAlpha,    ///< BC1 or ETC2 RGB in which a texel may be transparent black.
  kExplicitAlpha,  ///< BC2, which is BC3 with four plain bits of alpha for each texel.
  kSigned,         ///< BC4, BC5 or EAC. The range from -1 to 1 is decoded to that from 0 to 255.
};

/// `blocks` must cover `size`.
Image DecodeBlocks(BlockFormat format, BlockVariant variant, ByteSpan blocks, Extent size);
FloatImage DecodeSignedBc6h(ByteSpan blocks, Extent size);

/// Returns true if any texel of these BC1 blocks is transparent when they are read with one bit of alpha.
bool HasTransparentBc1Texel(ByteSpan blocks);

}  // namespace galley
