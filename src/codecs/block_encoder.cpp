#include <algorithm>

#include "codecs/block_codec.h"
#include "codecs/block_strip.h"

namespace galley {
namespace {

void EncodeStrip(BlockFormat format, const BlockStrip& strip, Quality quality, std::span<std::uint8_t> out) {
  const BlockHalves first = {out.data(), BlockSize(format)};
  const BlockHalves second = {out.data() + 8, BlockSize(format)};
  switch (format) {
    case BlockFormat::kBc1:
      return EncodeBc1Strip(strip, quality, first);
    case BlockFormat::kBc3:
      EncodeBc4Strip(strip, 3, quality, first);
      return EncodeBc1Strip(strip, quality, second);
    case BlockFormat::kBc4:
      return EncodeBc4Strip(strip, 0, quality, first);
    case BlockFormat::kBc5:
      EncodeBc4Strip(strip, 0, quality, first);
      return EncodeBc4Strip(strip, 1, quality, second);
    case BlockFormat::kBc7:
      return EncodeBc7Strip(strip, quality, out);
    case BlockFormat::kEtc2Rgb:
      return EncodeEtc2Strip(strip, quality, first);
    case BlockFormat::kEtc2Rgba:
      EncodeEacStrip(strip, 3, quality, first);
      return EncodeEtc2Strip(strip, quality, second);
    case BlockFormat::kEacR:
      return EncodeEacStrip(strip, 0, quality, first);
    case BlockFormat::kEacRg:
      EncodeEacStrip(strip, 0, quality, first);
      return EncodeEacStrip(strip, 1, quality, second);
  }
}

}  // namespace

void EncodeBlocks(BlockFormat format, Quality quality, std::span<const Image> images, std::size_t first,
                  std::span<std::uint8_t> out) {
  ForEachStrip(out, BlockSize(format), [&](std::size_t done, std::size_t count, std::span<std::uint8_t> own) {
    EncodeStrip(format, MakeStrip(images, first + done, count), quality, own);
  });
}

void EncodeBc6h(Quality quality, std::span<const HalfImage> images, std::size_t first,
                std::span<std::uint8_t> out) {
  ForEachStrip(out, 16, [&](std::size_t done, std::size_t count, std::span<std::uint8_t> own) {
    EncodeBc6hStrip(MakeHalfStrips(images, first + done, count).strips, quality, own);
  });
}

std::size_t BlocksPerChunk(BlockFormat format, Quality quality) {
  if (format != BlockFormat::kBc7) return (quality == Quality::kBest ? 1 : 4) * kMaxStripBlocks;
  if (quality == Quality::kBest) return kMaxStripBlocks / 4;
  return (quality == Quality::kFast ? 4 : 2) * kMaxStripBlocks;
}

}  // namespace galley
