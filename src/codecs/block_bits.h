// What the block decoders share. They are for export, and favour likeness to the specification over speed.
#pragma once

#include <array>

#include "codecs/image.h"

namespace galley {

using BlockPixels = std::array<Pixel, 16>;
using BlockValues = std::array<unsigned, 16>;

/// From the lowest bit of the first byte up.
class BitReader {
 public:
  explicit BitReader(ByteSpan bytes) : bytes_(bytes) {}

  unsigned Read(int count) {
    unsigned value = 0;
    for (int i = 0; i < count; ++i, ++at_) value |= ((unsigned{bytes_[at_ / 8]} >> (at_ % 8)) & 1U) << i;
    return value;
  }

  /// Each pixel's share of the second endpoint, in 64ths. `anchors` has a bit for each pixel.
  BlockValues ReadWeights(int index_bits, unsigned anchors) {
    const unsigned last = (1U << index_bits) - 1;
    BlockValues weights;
    for (unsigned i = 0; i < 16; ++i)
      weights[i] = (Read(index_bits - static_cast<int>(anchors >> i & 1U)) * 64 + last / 2) / last;
    return weights;
  }

 private:
  ByteSpan bytes_;
  std::size_t at_ = 0;
};

/// `decode` takes one block's bytes and gives its 16 pixels.
template <typename P>
BasicImage<P> DecodeEachBlock(ByteSpan blocks, std::size_t block_size, Extent size, const auto& decode) {
  BasicImage<P> image(size);
  for (std::uint32_t y = 0; y < size.height; y += 4) {
    for (std::uint32_t x = 0; x < size.width; x += 4) {
      const std::array<P, 16> pixels = decode(blocks.first(block_size));
      blocks = blocks.subspan(block_size);
      for (std::uint32_t row = 0; row < std::min(4U, size.height - y); ++row)
        std::copy_n(&pixels[4 * row], std::min(4U, size.width - x), &image.Row(y + row)[x]);
    }
  }
  return image;
}

/// Only the modes that galley writes: not T or H.
BlockPixels DecodeBc7(ByteSpan block);
BlockPixels DecodeEtc2(ByteSpan block);

enum class EacDepth : std::uint8_t { k8Bits, k11Bits };

/// Rounded to 8 bits.
BlockValues DecodeEac(ByteSpan block, EacDepth depth);

}  // namespace galley
