#include <algorithm>
#include <array>

#include "codecs/block_bits.h"
#include "codecs/block_codec.h"

namespace galley {
namespace {

/// As the colour half of BC3 is read: always with four colours. galley writes no other.
BlockPixels DecodeBc1(ByteSpan block) {
  BitReader bits(block);
  std::array<std::array<unsigned, 3>, 2> ends{};
  for (auto& end : ends) {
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
    case BlockFormat::kEacR:
      return With(black, 0, DecodeEac(block, EacDepth::k11Bits));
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
