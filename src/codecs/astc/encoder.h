// Encodes pictures as ASTC. search.h describes the method.
#pragma once

#include <cstdint>
#include <span>

#include "codecs/block_strip.h"
#include "codecs/half_image.h"

namespace galley {

/// What the blocks of an 8-bit picture keep.
enum class AstcChannels : std::uint8_t {
  kRgba,
  kRedGreen,  ///< Red is stored as gray and green as alpha, which takes two thirds of the endpoint values.
};

struct AstcEncoding {
  std::uint32_t side = 4;  ///< A block has this many texels each way: 4, 5, 6 or 8.
  Quality quality = Quality::kNormal;
  AstcChannels channels = AstcChannels::kRgba;
};

/// Fills `out` as `EncodeBlocks` does. The same blocks serve for sRGB and for linear values. A block of one
/// colour is exact, and an opaque block decodes with an alpha of 255.
void EncodeAstc(const AstcEncoding& encoding, std::span<const Image> images, std::size_t first,
                std::span<std::uint8_t> out);

/// The same for ASTC's HDR profile. Alpha is kept from 0 to 1, with 8 bits at best.
void EncodeAstcHdr(const AstcEncoding& encoding, std::span<const HalfImage> images, std::size_t first,
                   std::span<std::uint8_t> out);

/// `bit_prices` is empty, or has for each block the squared error that is worth one bit in a pak. A block
/// then has the least error plus its price times `EstimatedAstcBits`.
void EncodeAstcStrip(const AstcEncoding& encoding, const BlockStrip& strip, std::span<const float> bit_prices,
                     std::span<std::uint8_t> out);

/// Returns about as many blocks as take a few milliseconds. Fewer would leave many vectors part empty.
std::size_t AstcBlocksPerChunk(const AstcEncoding& encoding);

}  // namespace galley
