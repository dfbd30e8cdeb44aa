#include "kinds/texture/hald_clut.h"

#include <cassert>

namespace galley {
namespace {

/// Sums the squares of the steps along green and blue, at the middle of red. Both layouts keep each run of
/// red in one piece, and `run_of` gives the number of the run for a green and a blue.
template <typename P>
std::int64_t RoughnessOfCube(const BasicImage<P>& picture, std::size_t side, const auto& run_of) {
  const auto at = [&](std::size_t green, std::size_t blue) {
    return ToPixel(picture.Pixels()[run_of(green, blue) * side + side / 2]);
  };
  std::int64_t sum = 0;
  for (std::size_t blue = 0; blue + 1 < side; ++blue) {
    for (std::size_t green = 0; green + 1 < side; ++green) {
      for (const Pixel next : {at(green + 1, blue), at(green, blue + 1)}) {
        for (int c = 0; c < 3; ++c) {
          const std::int64_t step = int{ChannelOf(next, c)} - int{ChannelOf(at(green, blue), c)};
          sum += step * step;
        }
      }
    }
  }
  return sum;
}

}  // namespace

template <typename P>
bool IsHaldClut(const BasicImage<P>& picture, std::uint32_t side) {
  const std::size_t columns = picture.Size().width / side;
  assert(columns * columns == side && picture.Size().height == picture.Size().width);
  const auto in_order = [&](std::size_t green, std::size_t blue) { return blue * side + green; };
  const auto in_grid = [&](std::size_t green, std::size_t blue) {
    return (blue / columns * side + green) * columns + blue % columns;
  };
  return 2 * RoughnessOfCube(picture, side, in_order) < RoughnessOfCube(picture, side, in_grid);
}

template <typename P>
std::vector<BasicImage<P>> SlicesOfHaldClut(const BasicImage<P>& picture, std::uint32_t side) {
  const Extent size = {side, side};
  std::vector<BasicImage<P>> slices;
  slices.reserve(side);
  for (std::size_t blue = 0; blue < side; ++blue) {
    std::ranges::copy(picture.Pixels().subspan(blue * size.Area(), size.Area()),
                      slices.emplace_back(size).Pixels().begin());
  }
  return slices;
}

template bool IsHaldClut(const Image&, std::uint32_t);
template bool IsHaldClut(const FloatImage&, std::uint32_t);
template std::vector<Image> SlicesOfHaldClut(const Image&, std::uint32_t);
template std::vector<FloatImage> SlicesOfHaldClut(const FloatImage&, std::uint32_t);

}  // namespace galley
