#include <array>
#include <bit>

#include "codecs/block_bits.h"
#include "formats/blocks/bc7_format.h"

namespace galley {
namespace {

/// Red, green, blue and alpha in 16 bits each, so that one multiplication weighs all four.
using Endpoint = std::uint64_t;

constexpr Endpoint kOneInEachChannel = 0x0001'0001'0001'0001;
constexpr Endpoint kAlphaChannel = 0xffff'0000'0000'0000;

template <std::size_t Number>
std::array<Endpoint, 6> ReadEndpoints(BitReader& bits) {
  constexpr Bc7Mode kMode = kBc7Modes[Number];
  std::array<Endpoint, 6> storage{};
  const std::span endpoints(storage.data(), static_cast<std::size_t>(2 * kMode.subsets));
  for (int c = 0; c < 4; ++c) {
    for (Endpoint& endpoint : endpoints)
      endpoint |= Endpoint{bits.Read(c < 3 ? kMode.color_bits : kMode.alpha_bits)} << 16 * c;
  }
  constexpr int kParityBits = kMode.parity == ParityBits::kNone ? 0 : 1;
  const auto widened = [](Endpoint codes, int width) {
    const Endpoint high = codes << (8 - width);
    return (high | high >> width) & 255 * kOneInEachChannel;
  };
  unsigned parity = 0;
  for (std::size_t e = 0; e < endpoints.size(); ++e) {
    if (e % 2 == 0 || kMode.parity == ParityBits::kPerEndpoint) parity = bits.Read(kParityBits);
    const Endpoint codes = endpoints[e] << kParityBits | parity * kOneInEachChannel;
    const Endpoint alpha = kMode.alpha_bits == 0
                               ? 255 * kOneInEachChannel
                               : widened(codes & kAlphaChannel, kMode.alpha_bits + kParityBits);
    endpoints[e] = widened(codes & ~kAlphaChannel, kMode.color_bits + kParityBits) | (alpha & kAlphaChannel);
  }
  return storage;
}

Pixel Interpolated(Endpoint first, Endpoint second, unsigned weight) {
  // The difference may borrow from the next channel, but the sum is in range in every channel and repays
  // that.
  const Endpoint sums = 64 * first + weight * (second - first) + 32 * kOneInEachChannel;
  const Endpoint channels = sums >> 6U & 255 * kOneInEachChannel;
  const Endpoint pairs = channels | channels >> 8U;
  return static_cast<Pixel>((pairs & 0xffffU) | (pairs >> 16U & 0xffff0000U));
}

/// The mode is a template parameter so that the width of every field is a constant.
template <std::size_t Number>
BlockPixels DecodeMode(ByteSpan block) {
  constexpr Bc7Mode kMode = kBc7Modes[Number];
  BitReader bits(block);
  bits.Read(Number + 1);
  const unsigned partition = bits.Read(kMode.partition_bits);
  const unsigned rotation = bits.Read(kMode.rotation_bits);
  const bool swap_indices = bits.Read(kMode.selector_bits) != 0;
  const std::array<Endpoint, 6> endpoints = ReadEndpoints<Number>(bits);

  BlockValues subsets{};
  unsigned anchors = 1;
  for (int subset = 1; subset < kMode.subsets; ++subset) {
    const std::int32_t entry = SubsetTable(kMode.subsets, subset)[partition];
    anchors |= 1U << (entry >> 16);
    for (unsigned i = 0; i < 16; ++i) subsets[i] += static_cast<unsigned>((entry >> i & 1) * subset);
  }
  const auto interpolate = [&](int index_bits) {
    const BlockValues weights = bits.ReadWeights(index_bits, anchors);
    BlockPixels pixels;
    for (std::size_t i = 0; i < 16; ++i)
      pixels[i] = Interpolated(endpoints[2 * subsets[i]], endpoints[2 * subsets[i] + 1], weights[i]);
    return pixels;
  };
  BlockPixels pixels = interpolate(kMode.index_bits);
  if (kMode.second_index_bits == 0) return pixels;

  const BlockPixels second = interpolate(kMode.second_index_bits);
  const Pixel from_second = swap_indices ? 0x00ffffffU : 0xff000000U;
  // A rotation exchanges alpha with red, green or blue. With none, alpha is exchanged with itself.
  const unsigned shift = 8 * ((rotation + 3) % 4);
  for (std::size_t i = 0; i < 16; ++i) {
    const Pixel pixel = (pixels[i] & ~from_second) | (second[i] & from_second);
    const Pixel change = (pixel >> shift ^ pixel >> 24U) & 255U;
    pixels[i] = pixel ^ change << shift ^ change << 24U;
  }
  return pixels;
}

}  // namespace

BlockPixels DecodeBc7(ByteSpan block) {
  static constexpr std::array kDecoders = {DecodeMode<0>, DecodeMode<1>, DecodeMode<2>, DecodeMode<3>,
                                           DecodeMode<4>, DecodeMode<5>, DecodeMode<6>, DecodeMode<7>};
  if (block[0] == 0) return {};  // The reserved mode is transparent black.
  return kDecoders[static_cast<std::size_t>(std::countr_zero(block[0]))](block);
}

}  // namespace galley
