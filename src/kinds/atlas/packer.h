#pragma once

#include <vector>

#include "codecs/image.h"

namespace galley::atlas {

struct Placement {
  std::uint32_t page = 0;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
};

struct Packing {
  std::vector<Placement> places;  ///< One for each rectangle.
  std::vector<Extent> pages;      ///< No larger than their contents need, in multiples of 4.
};

/// Every rectangle must fit a page. None is turned.
Packing PackRectangles(std::span<const Extent> rectangles, std::uint32_t page_size);

}  // namespace galley::atlas
