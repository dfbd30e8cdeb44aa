#include "codecs/block_strip.h"

#include <algorithm>
#include <bit>

namespace galley {
namespace {

/// Copies `count` blocks from one row of blocks, starting at block (`x`, `y`), to block `to` of the strip.
template <typename P>
void CopyRun(const BasicImage<P>& image, std::size_t x, std::size_t y, std::size_t count,
             BasicImage<P>& strip, std::size_t to) {
  const std::size_t side = strip.Size().height;
  const std::size_t present = std::min(side * count, image.Size().width - side * x);
  for (std::size_t row = 0; row < side; ++row) {
    const auto source = image.Row(std::min<std::size_t>(side * y + row, image.Size().height - 1));
    const auto target = strip.Row(row).subspan(side * to, side * count);
    std::ranges::copy(source.subspan(side * x, present), target.begin());
    std::ranges::fill(target.subspan(present), source.back());
  }
}

template <typename P>
BasicImage<P> GatherStrip(std::span<const BasicImage<P>> images, std::size_t first, std::size_t count,
                          std::uint32_t side) {
  // One more vector than the blocks need keeps the rows from falling into the same sets of the CPU's cache.
  const std::size_t padded = (count + kMaxLanes - 1) / kMaxLanes * kMaxLanes + kMaxLanes;
  BasicImage<P> strip({static_cast<std::uint32_t>(side * padded), side});
  std::size_t done = 0;
  for (const BasicImage<P>& image : images) {
    const Extent blocks = image.Size().InBlocks(side);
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
  for (std::size_t row = 0; row < side; ++row) std::ranges::fill(strip.Row(row).subspan(side * done), P{});
  return strip;
}

}  // namespace

BlockStrip MakeStrip(std::span<const Image> images, std::size_t first, std::size_t count,
                     std::uint32_t side) {
  return {GatherStrip(images, first, count, side), count};
}

HalfStrips MakeHalfStrips(std::span<const HalfImage> images, std::size_t first, std::size_t count,
                          std::uint32_t side) {
  const HalfImage halves = GatherStrip(images, first, count, side);
  HalfStrips split = {{{Image(halves.Size()), count}, {Image(halves.Size()), count}}};
  for (std::size_t i = 0; i < halves.Pixels().size(); ++i) {
    const auto words = std::bit_cast<std::array<Pixel, 2>>(halves.Pixels()[i]);
    for (std::size_t part = 0; part < 2; ++part) split.strips[part].pixels.Pixels()[i] = words[part];
  }
  return split;
}

}  // namespace galley
