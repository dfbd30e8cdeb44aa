#include <algorithm>
#include <array>
#include <optional>

#include "base/byte_io.h"
#include "codecs/block_bits.h"
#include "codecs/block_variants.h"

namespace galley {
namespace {

constexpr Pixel kOpaqueBlack = MakePixel(0, 0, 0);

/// A BC1 block whose first endpoint is not the greater has three colours, and black as its fourth.
bool HasThreeColors(ByteSpan block) {
  return LoadAt<std::uint16_t>(block, 0) <= LoadAt<std::uint16_t>(block, 2);
}

/// `black` is the fourth colour of a block that has three. Without it a block always has four, as in BC2 and
/// BC3.
BlockPixels DecodeBc1(ByteSpan block, std::optional<Pixel> black) {
  BitReader bits(block);
  std::array<std::array<unsigned, 3>, 2> ends{};
  for (auto& end : ends) {
    for (const std::size_t c : {2U, 1U, 0U}) end[c] = c == 1 ? bits.Read(6) * 65 / 16 : bits.Read(5) * 33 / 4;
  }
  const auto mix = [&](unsigned share, unsigned whole) {
    const auto channel = [&](std::size_t c) {
      return ((whole - share) * ends[0][c] + share * ends[1][c] + 1) / whole;
    };
    return MakePixel(channel(0), channel(1), channel(2));
  };
  std::array palette = {mix(0, 3), mix(3, 3), mix(1, 3), mix(2, 3)};
  if (black && HasThreeColors(block)) palette = {palette[0], palette[1], mix(1, 2), *black};
  BlockPixels pixels;
  for (Pixel& pixel : pixels) pixel = palette[bits.Read(2)];
  return pixels;
}

BlockValues DecodeBc2Alpha(ByteSpan block) {
  BitReader bits(block);
  BlockValues values;
  for (unsigned& value : values) value = bits.Read(4) * 17;
  return values;
}

BlockValues DecodeBc4(ByteSpan block, bool is_signed = false) {
  BitReader bits(block);
  // Signed endpoints are moved to the range from 0 to 254. Both -128 and -127 mean -1.
  const unsigned flip = is_signed ? 0x80 : 0;
  std::array<unsigned, 2> ends = {bits.Read(8) ^ flip, bits.Read(8) ^ flip};
  const unsigned steps = ends[0] > ends[1] ? 7 : 5;
  if (is_signed) ends = {std::max(ends[0], 1U) - 1, std::max(ends[1], 1U) - 1};
  const unsigned whole = steps * (is_signed ? 254 : 255);
  const auto mix = [&](unsigned i) {
    return (((steps - i) * ends[0] + i * ends[1]) * 255 + whole / 2) / whole;
  };
  std::array<unsigned, 8> palette = {mix(0), mix(steps), 0, 0, 0, 0, 0, 255};
  for (unsigned i = 1; i < steps; ++i) palette[i + 1] = mix(i);
  BlockValues values;
  for (unsigned& value : values) value = palette[bits.Read(3)];
  return values;
}

BlockPixels With(BlockPixels pixels, int channel, const BlockValues& values) {
  for (std::size_t i = 0; i < 16; ++i)
    pixels[i] = (pixels[i] & ~(255U << 8 * channel)) | values[i] << 8 * channel;
  return pixels;
}

BlockPixels DecodeBlock(BlockFormat format, BlockVariant variant, ByteSpan block) {
  const bool is_signed = variant == BlockVariant::kSigned;
  const EacDepth depth = is_signed ? EacDepth::kSigned11Bits : EacDepth::k11Bits;
  BlockPixels black;
  black.fill(kOpaqueBlack);
  switch (format) {
    case BlockFormat::kBc1:
      return DecodeBc1(block, variant == BlockVariant::kOneBitAlpha ? 0 : kOpaqueBlack);
    case BlockFormat::kBc3:
      return With(DecodeBc1(block.subspan(8), std::nullopt), 3,
                  variant == BlockVariant::kExplicitAlpha ? DecodeBc2Alpha(block) : DecodeBc4(block));
    case BlockFormat::kBc4:
      return With(black, 0, DecodeBc4(block, is_signed));
    case BlockFormat::kBc5:
      return With(With(black, 0, DecodeBc4(block, is_signed)), 1, DecodeBc4(block.subspan(8), is_signed));
    case BlockFormat::kEtc2Rgb:
      return DecodeEtc2(block, variant == BlockVariant::kOneBitAlpha);
    case BlockFormat::kEtc2Rgba:
      return With(DecodeEtc2(block.subspan(8)), 3, DecodeEac(block, EacDepth::k8Bits));
    case BlockFormat::kEacR:
      return With(black, 0, DecodeEac(block, depth));
    case BlockFormat::kEacRg:
      return With(With(black, 0, DecodeEac(block, depth)), 1, DecodeEac(block.subspan(8), depth));
    case BlockFormat::kBc7:
      break;
  }
  return DecodeBc7(block);
}

}  // namespace

Image DecodeBlocks(BlockFormat format, BlockVariant variant, ByteSpan blocks, Extent size) {
  return DecodeEachBlock<Pixel>(blocks, BlockSize(format), size,
                                [&](ByteSpan block) { return DecodeBlock(format, variant, block); });
}

Image DecodeBlocks(BlockFormat format, ByteSpan blocks, Extent size) {
  return DecodeBlocks(format, BlockVariant::kOrdinary, blocks, size);
}

bool HasTransparentBc1Texel(ByteSpan blocks) {
  for (; blocks.size() >= 8; blocks = blocks.subspan(8)) {
    const auto indices = LoadAt<std::uint32_t>(blocks, 4);
    if (HasThreeColors(blocks) && (indices & indices >> 1U & 0x55555555U) != 0) return true;
  }
  return false;
}

}  // namespace galley
