#include <algorithm>

#include "codecs/block_codec.h"
#include "codecs/block_strip.h"

namespace galley {
namespace {

/// Copies `count` blocks from one row of blocks, starting at block (`x`, `y`), to block `to` of the strip.
template <typename P>
void CopyRun(const BasicImage<P>& image, std::size_t x, std::size_t y, std::size_t count,
             BasicImage<P>& strip, std::size_t to) {
  const std::size_t present = std::min(4 * count, image.Size().width - 4 * x);
  for (std::size_t row = 0; row < 4; ++row) {
    const auto source = image.Row(std::min<std::size_t>(4 * y + row, image.Size().height - 1));
    const auto target = strip.Row(row).subspan(4 * to, 4 * count);
    std::ranges::copy(source.subspan(4 * x, present), target.begin());
    std::ranges::fill(target.subspan(present), source.back());
  }
}

template <typename P>
BasicImage<P> GatherStrip(std::span<const BasicImage<P>> images, std::size_t first, std::size_t count) {
  const std::size_t padded = (count + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
  BasicImage<P> strip({static_cast<std::uint32_t>(4 * padded), 4});
  std::size_t done = 0;
  for (const BasicImage<P>& image : images) {
    const Extent blocks = image.Size().InBlocks();
    while (first < blocks.Area() && done < count) {
      const std::size_t x = first % blocks.width;
      const std::size_t run = std::min(blocks.width - x, count - done);
      CopyRun(image, x, first / blocks.width, run, strip, done);
      first += run;
      done += run;
    }
    if (done == count) break;
    first -= blocks.Area();
  }
  for (std::size_t row = 0; row < 4; ++row) std::ranges::fill(strip.Row(row).subspan(4 * done), P{});
  return strip;
}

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

BlockStrip MakeStrip(std::span<const Image> images, std::size_t first, std::size_t count) {
  return {GatherStrip(images, first, count), count};
}

void EncodeBlocks(BlockFormat format, Quality quality, std::span<const Image> images, std::size_t first,
                  std::span<std::uint8_t> out) {
  const std::size_t block_size = BlockSize(format);
  const std::size_t total = out.size() / block_size;
  for (std::size_t done = 0; done < total; done += kMaxStripBlocks) {
    const std::size_t count = std::min(kMaxStripBlocks, total - done);
    EncodeStrip(format, MakeStrip(images, first + done, count), quality,
                out.subspan(done * block_size, count * block_size));
  }
}

void EncodeBc6h(Quality quality, std::span<const HalfImage> images, std::size_t first,
                std::span<std::uint8_t> out) {
  const std::size_t total = out.size() / 16;
  for (std::size_t done = 0; done < total; done += kMaxStripBlocks) {
    const std::size_t count = std::min(kMaxStripBlocks, total - done);
    const HalfImage halves = GatherStrip(images, first + done, count);
    BlockStrip strips[2] = {{Image(halves.Size()), count}, {Image(halves.Size()), count}};
    for (std::size_t i = 0; i < halves.Pixels().size(); ++i) {
      const auto words = std::bit_cast<std::array<Pixel, 2>>(halves.Pixels()[i]);
      for (std::size_t side = 0; side < 2; ++side) strips[side].pixels.Pixels()[i] = words[side];
    }
    EncodeBc6hStrip(strips, quality, out.subspan(16 * done, 16 * count));
  }
}

std::size_t BlocksPerChunk(BlockFormat format, Quality quality) {
  if (format != BlockFormat::kBc7) return (quality == Quality::kBest ? 1 : 4) * kMaxStripBlocks;
  if (quality == Quality::kBest) return kMaxStripBlocks / 4;
  return (quality == Quality::kFast ? 4 : 2) * kMaxStripBlocks;
}

}  // namespace galley
