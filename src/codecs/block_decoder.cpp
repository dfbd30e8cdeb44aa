#include <algorithm>
#include <array>
#include <bit>

#include "codecs/bc7_format.h"
#include "codecs/block_bits.h"
#include "codecs/block_codec.h"

namespace galley {
namespace {

using Endpoint = std::array<unsigned, 4>;

/// As the colour half of BC3 is read: always with four colours. galley writes no other.
BlockPixels DecodeBc1(ByteSpan block) {
  BitReader bits(block);
  std::array<Endpoint, 2> ends{};
  for (Endpoint& end : ends) {
    for (const std::size_t c : {2U, 1U, 0U}) end[c] = c == 1 ? bits.Read(6) * 65 / 16 : bits.Read(5) * 33 / 4;
  }
  BlockPixels pixels;
  for (Pixel& pixel : pixels) {
    const unsigned thirds = std::array{0U, 3U, 1U, 2U}[bits.Read(2)];
    const auto mix = [&](std::size_t c) { return ((3 - thirds) * ends[0][c] + thirds * ends[1][c] + 1) / 3; };
    pixel = MakePixel(mix(0), mix(1), mix(2));
  }
  return pixels;
}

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
  BlockValues color = bits.ReadWeights(mode.index_bits, anchors);
  BlockValues alpha = mode.second_index_bits > 0 ? bits.ReadWeights(mode.second_index_bits, 1) : color;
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

BlockPixels With(BlockPixels pixels, int channel, const BlockValues& values) {
  for (std::size_t i = 0; i < 16; ++i)
    pixels[i] = (pixels[i] & ~(255U << 8 * channel)) | values[i] << 8 * channel;
  return pixels;
}

BlockPixels DecodeBlock(BlockFormat format, ByteSpan block) {
  BlockPixels black;
  black.fill(MakePixel(0, 0, 0));
  switch (format) {
    case BlockFormat::kBc1:
      return DecodeBc1(block);
    case BlockFormat::kBc3:
      return With(DecodeBc1(block.subspan(8)), 3, DecodeBc4(block));
    case BlockFormat::kBc4:
      return With(black, 0, DecodeBc4(block));
    case BlockFormat::kBc5:
      return With(With(black, 0, DecodeBc4(block)), 1, DecodeBc4(block.subspan(8)));
    case BlockFormat::kEtc2Rgb:
      return DecodeEtc2(block);
    case BlockFormat::kEtc2Rgba:
      return With(DecodeEtc2(block.subspan(8)), 3, DecodeEac(block, EacDepth::k8Bits));
    case BlockFormat::kEacRg:
      return With(With(black, 0, DecodeEac(block, EacDepth::k11Bits)), 1,
                  DecodeEac(block.subspan(8), EacDepth::k11Bits));
    case BlockFormat::kBc7:
      break;
  }
  return DecodeBc7(block);
}

}  // namespace

Image DecodeBlocks(BlockFormat format, ByteSpan blocks, Extent size) {
  return DecodeEachBlock<Pixel>(blocks, BlockSize(format), size,
                                [&](ByteSpan block) { return DecodeBlock(format, block); });
}

}  // namespace galley
