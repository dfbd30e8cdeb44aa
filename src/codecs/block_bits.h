// What the block decoders share. They favour likeness to the specification over speed.
#pragma once

#include <array>

#include "codecs/image.h"

namespace galley {

using BlockPixels = std::array<Pixel, 16>;
using BlockValues = std::array<unsigned, 16>;

/// Reads one block of 8 or 16 bytes, from the lowest bit of its first byte up.
class BitReader {
 public:
  explicit BitReader(ByteSpan bytes) {
    std::memcpy(words_.data(), bytes.data(), std::min(bytes.size(), sizeof(words_)));
  }

  /// `count` is at most 16.
  unsigned Read(int count) {
    const auto value = static_cast<unsigned>(words_[0]) & ((1U << count) - 1);
    words_ = {words_[0] >> count | words_[1] << 1U << (63 - count), words_[1] >> count};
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
  std::array<std::uint64_t, 2> words_{};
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

BlockPixels DecodeBc7(ByteSpan block);
BlockPixels DecodeEtc2(ByteSpan block, bool has_one_bit_alpha = false);

enum class EacDepth : std::uint8_t { k8Bits, k11Bits, kSigned11Bits };

/// The values are rounded to 8 bits. Signed ones are moved to the range from 0 to 255.
BlockValues DecodeEac(ByteSpan block, EacDepth depth);

}  // namespace galley
