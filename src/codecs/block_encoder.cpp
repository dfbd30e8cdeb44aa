#include <algorithm>

#include "codecs/block_codec.h"
#include "codecs/block_strip.h"

namespace galley {
namespace {

/// Copies `count` blocks from one row of blocks, starting at block (`x`, `y`), to block `to` of the strip.
void CopyRun(const Image& image, std::size_t x, std::size_t y, std::size_t count, Image& strip,
             std::size_t to) {
  const std::size_t present = std::min(4 * count, image.Size().width - 4 * x);
  for (std::size_t row = 0; row < 4; ++row) {
    const auto source = image.Row(std::min<std::size_t>(4 * y + row, image.Size().height - 1));
    const auto target = strip.Row(row).subspan(4 * to, 4 * count);
    std::ranges::copy(source.subspan(4 * x, present), target.begin());
    std::ranges::fill(target.subspan(present), source.back());
  }
}

BlockStrip GatherStrip(std::span<const Image> images, std::size_t first, std::size_t count) {
  const std::size_t padded = (count + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
  Image strip({static_cast<std::uint32_t>(4 * padded), 4});
  std::size_t done = 0;
  for (const Image& image : images) {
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
  for (std::size_t row = 0; row < 4; ++row) std::ranges::fill(strip.Row(row).subspan(4 * done), 0);
  return {std::move(strip), count};
}

}  // namespace

void EncodeBlocks(BlockFormat format, Quality quality, std::span<const Image> images, std::size_t first,
                  std::span<std::uint8_t> out) {
  const std::size_t block_size = BlockSize(format);
  const std::size_t total = out.size() / block_size;
  for (std::size_t done = 0; done < total; done += kMaxStripBlocks) {
    const BlockStrip strip = GatherStrip(images, first + done, std::min(kMaxStripBlocks, total - done));
    const auto blocks = out.subspan(done * block_size, strip.count * block_size);
    if (format == BlockFormat::kBc7) {
      EncodeBc7Strip(strip, quality, blocks);
    } else {
      EncodeBc4Strip(strip, format == BlockFormat::kBc4 ? 1 : 2, quality, blocks);
    }
  }
}

std::size_t BlocksPerChunk(BlockFormat format, Quality quality) {
  if (format != BlockFormat::kBc7) return (quality == Quality::kBest ? 1 : 8) * kMaxStripBlocks;
  if (quality == Quality::kBest) return kMaxStripBlocks / 4;
  return (quality == Quality::kFast ? 4 : 2) * kMaxStripBlocks;
}

}  // namespace galley
