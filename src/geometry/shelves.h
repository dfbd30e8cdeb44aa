#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace galley {

struct ShelfPlace {
  std::uint32_t page = 0;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
};

/// Lays rectangles in rows on square pages, in linear time. Each is a width and a height of at most `side`,
/// and the tallest come first.
inline std::vector<ShelfPlace> PackShelves(std::span<const std::array<std::uint32_t, 2>> sizes,
                                           std::uint32_t side) {
  std::vector<ShelfPlace> places;
  ShelfPlace next;
  std::uint32_t row_height = 0;
  for (const auto& [width, height] : sizes) {
    if (next.x + width > side) next = {next.page, 0, next.y + row_height};
    if (next.y + height > side) next = {next.page + 1, 0, 0};
    if (next.x == 0) row_height = height;
    places.push_back(next);
    next.x += width;
  }
  return places;
}

}  // namespace galley
