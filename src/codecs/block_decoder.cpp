// Plain decoders, for export. They favour likeness to the specification over speed.
#include <algorithm>
#include <array>
#include <bit>

#include "codecs/bc7_format.h"
#include "codecs/block_codec.h"

namespace galley {
namespace {

using BlockPixels = std::array<Pixel, 16>;
using BlockValues = std::array<unsigned, 16>;
using Endpoint = std::array<unsigned, 4>;

class BitReader {
 public:
  explicit BitReader(ByteSpan bytes) : bytes_(bytes) {}

  unsigned Read(int count) {
    unsigned value = 0;
    for (int i = 0; i < count; ++i, ++at_) value |= ((unsigned{bytes_[at_ / 8]} >> (at_ % 8)) & 1U) << i;
    return value;
  }

 private:
  ByteSpan bytes_;
  std::size_t at_ = 0;
};

BlockValues DecodeBc4(ByteSpan block) {
  BitReader bits(block);
  std::array<unsigned, 8> palette = {bits.Read(8), bits.Read(8), 0, 0, 0, 0, 0, 255};
  const unsigned steps = palette[0] > palette[1] ? 7 : 5;
  for (unsigned i = 1; i < steps; ++i) {
    palette[i + 1] = ((steps - i) * palette[0] + i * palette[1] + steps / 2) / steps;
  }
  BlockValues values;
  for (unsigned& value : values) value = palette[bits.Read(3)];
  return values;
}

std::array<Endpoint, 6> ReadEndpoints(BitReader& bits, const Bc7Mode& mode) {
  std::array<Endpoint, 6> storage{};
  const std::span endpoints(storage.data(), static_cast<std::size_t>(2 * mode.subsets));
  const std::array<int, 4> widths = {mode.color_bits, mode.color_bits, mode.color_bits, mode.alpha_bits};
  for (std::size_t c = 0; c < 4; ++c) {
    for (Endpoint& endpoint : endpoints) endpoint[c] = bits.Read(widths[c]);
  }
  const int parity_bits = mode.parity == ParityBits::kNone ? 0 : 1;
  unsigned parity = 0;
  for (std::size_t e = 0; e < endpoints.size(); ++e) {
    if (e % 2 == 0 || mode.parity == ParityBits::kPerEndpoint) parity = bits.Read(parity_bits);
    for (std::size_t c = 0; c < 4; ++c) {
      const int width = widths[c] + parity_bits;
      const unsigned high = (endpoints[e][c] << parity_bits | parity) << (8 - width);
      endpoints[e][c] = widths[c] == 0 ? 255 : high | high >> width;
    }
  }
  return storage;
}

/// Each pixel's share of the second endpoint, in 64ths. `anchors` has a bit for each pixel.
BlockValues ReadWeights(BitReader& bits, int index_bits, unsigned anchors) {
  const unsigned last = (1U << index_bits) - 1;
  BlockValues weights;
  for (unsigned i = 0; i < 16; ++i) {
    weights[i] = (bits.Read(index_bits - static_cast<int>(anchors >> i & 1U)) * 64 + last / 2) / last;
  }
  return weights;
}

BlockPixels DecodeBc7(ByteSpan block) {
  BlockPixels pixels{};
  if (block[0] == 0) return pixels;  // The reserved mode is transparent black.
  const int mode_number = std::countr_zero(block[0]);
  const Bc7Mode& mode = kBc7Modes[static_cast<std::size_t>(mode_number)];
  BitReader bits(block);
  bits.Read(mode_number + 1);
  const unsigned partition = bits.Read(mode.partition_bits);
  const unsigned rotation = bits.Read(mode.rotation_bits);
  const bool swap_indices = bits.Read(mode.selector_bits) != 0;
  const std::array<Endpoint, 6> endpoints = ReadEndpoints(bits, mode);

  BlockValues subsets{};
  unsigned anchors = 1;
  for (int subset = 1; subset < mode.subsets; ++subset) {
    const std::int32_t entry = SubsetTable(mode.subsets, subset)[partition];
    anchors |= 1U << (entry >> 16);
    for (unsigned i = 0; i < 16; ++i) subsets[i] += static_cast<unsigned>((entry >> i & 1) * subset);
  }
  BlockValues color = ReadWeights(bits, mode.index_bits, anchors);
  BlockValues alpha = mode.second_index_bits > 0 ? ReadWeights(bits, mode.second_index_bits, 1) : color;
  if (swap_indices) std::swap(color, alpha);

  for (std::size_t i = 0; i < 16; ++i) {
    Endpoint value;
    for (std::size_t c = 0; c < 4; ++c) {
      const unsigned weight = c == 3 ? alpha[i] : color[i];
      value[c] =
          ((64 - weight) * endpoints[2 * subsets[i]][c] + weight * endpoints[2 * subsets[i] + 1][c] + 32) /
          64;
    }
    if (rotation != 0) std::swap(value[rotation - 1], value[3]);
    pixels[i] = MakePixel(value[0], value[1], value[2], value[3]);
  }
  return pixels;
}

BlockPixels DecodeBlock(BlockFormat format, ByteSpan block) {
  if (format == BlockFormat::kBc7) return DecodeBc7(block);
  const BlockValues red = DecodeBc4(block);
  const BlockValues green = format == BlockFormat::kBc5 ? DecodeBc4(block.subspan(8)) : BlockValues{};
  BlockPixels pixels;
  for (std::size_t i = 0; i < 16; ++i) pixels[i] = MakePixel(red[i], green[i], 0);
  return pixels;
}

}  // namespace

Image DecodeBlocks(BlockFormat format, ByteSpan blocks, Extent size) {
  Image image(size);
  for (std::uint32_t y = 0; y < size.height; y += 4) {
    for (std::uint32_t x = 0; x < size.width; x += 4) {
      const BlockPixels pixels = DecodeBlock(format, blocks.first(BlockSize(format)));
      blocks = blocks.subspan(BlockSize(format));
      for (std::uint32_t row = 0; row < std::min(4U, size.height - y); ++row) {
        std::copy_n(&pixels[4 * row], std::min(4U, size.width - x), &image.Row(y + row)[x]);
      }
    }
  }
  return image;
}

}  // namespace galley
