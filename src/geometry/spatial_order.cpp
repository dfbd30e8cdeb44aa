#include "geometry/spatial_order.h"

#include <numeric>

#include "geometry/box_tree.h"

namespace galley {
namespace {

/// Moves each of eight bits to three times its place.
std::uint32_t SpreadBits(std::uint32_t bits) {
  bits = (bits | bits << 8) & 0x00f00fU;
  bits = (bits | bits << 4) & 0x0c30c3U;
  return (bits | bits << 2) & 0x249249U;
}

std::vector<std::uint32_t> PlacesOnCurve(std::span<const Float3> positions) {
  Box box;
  for (const Float3& position : positions) box.Include(position);
  const double side = box.LongestSide();
  const double scale = side > 0 ? 255.9 / side : 0;
  std::vector<std::uint32_t> places(positions.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Vector steps = (Widen(positions[i]) - Widen(box.min)) * scale;
    places[i] = SpreadBits(static_cast<std::uint32_t>(steps.x)) |
                SpreadBits(static_cast<std::uint32_t>(steps.y)) << 1 |
                SpreadBits(static_cast<std::uint32_t>(steps.z)) << 2;
  }
  return places;
}

}  // namespace

std::vector<std::uint32_t> SpatialOrder(std::span<const Float3> positions,
                                        std::span<const std::uint32_t> indices) {
  // This is a radix sort in two passes. A triangle takes the place of its first corner.
  constexpr unsigned kDigitBits = 12;
  constexpr std::uint32_t kDigitMask = (1U << kDigitBits) - 1;
  const std::vector<std::uint32_t> places = PlacesOnCurve(positions);
  const auto count = static_cast<std::uint32_t>(indices.size() / 3);
  const auto place_of = [&](std::size_t triangle) { return places[indices[3 * triangle]]; };
  std::vector<std::uint32_t> low_starts(kDigitMask + 1);
  std::vector<std::uint32_t> high_starts(kDigitMask + 1);
  for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
    ++low_starts[place_of(triangle) & kDigitMask];
    ++high_starts[place_of(triangle) >> kDigitBits];
  }
  for (auto* starts : {&low_starts, &high_starts})
    std::exclusive_scan(starts->begin(), starts->end(), starts->begin(), 0U);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> by_low_digit(count);
  for (std::uint32_t triangle = 0; triangle < count; ++triangle)
    by_low_digit[low_starts[place_of(triangle) & kDigitMask]++] = {place_of(triangle) >> kDigitBits,
                                                                   triangle};
  std::vector<std::uint32_t> order(count);
  for (const auto& [high_digit, triangle] : by_low_digit) order[high_starts[high_digit]++] = triangle;
  return order;
}

}  // namespace galley
