// What the block decoders share.
#pragma once

#include <array>
#include <bit>
#include <cassert>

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
    Skip(count);
    return value;
  }

  /// Each pixel's share of the second endpoint, in 64ths. `anchors` has a bit for each pixel.
  BlockValues ReadWeights(int index_bits, unsigned anchors) {
    assert(index_bits >= 2 && index_bits <= 4);
    const std::array<std::uint8_t, 16>& table = kWeights[static_cast<std::size_t>(index_bits - 2)];
    // An anchor's index lacks its top bit, so the indices take at most 63 bits.
    std::uint64_t indices = words_[0];
    Skip(16 * index_bits - std::popcount(anchors));
    BlockValues weights;
    for (unsigned i = 0; i < 16; ++i) {
      const unsigned count = static_cast<unsigned>(index_bits) - (anchors >> i & 1U);
      weights[i] = table[indices & ((1U << count) - 1)];
      indices >>= count;
    }
    return weights;
  }

 private:
  /// The weight of each index of 2, 3 and 4 bits.
  static constexpr auto kWeights = [] {
    std::array<std::array<std::uint8_t, 16>, 3> weights{};
    for (unsigned bits = 2; bits <= 4; ++bits) {
      const unsigned last = (1U << bits) - 1;
      for (unsigned index = 0; index <= last; ++index)
        weights[bits - 2][index] = static_cast<std::uint8_t>((index * 64 + last / 2) / last);
    }
    return weights;
  }();

  void Skip(int count) {
    assert(count < 64);
    words_ = {words_[0] >> count | words_[1] << 1U << (63 - count), words_[1] >> count};
  }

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
