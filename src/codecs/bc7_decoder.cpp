#include <array>
#include <bit>

#include "codecs/block_bits.h"
#include "formats/blocks/bc7_format.h"

namespace galley {
namespace {

using Endpoint = std::array<unsigned, 4>;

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

}  // namespace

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

}  // namespace galley
