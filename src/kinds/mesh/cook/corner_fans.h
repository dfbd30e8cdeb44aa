// Groups the corners of triangles into the fans that tangents.h describes. A corner is a place in the
// indices.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kinds/mesh/canonical.h"

namespace galley::mesh {

/// Of a triangle's UV mapping. One that covers no area has none.
enum class UvHandedness : std::uint8_t { kNone, kRight, kLeft };

constexpr std::uint32_t NextCorner(std::uint32_t corner) {
  return corner % 3 == 2 ? corner - 2 : corner + 1;
}

constexpr std::uint32_t PreviousCorner(std::uint32_t corner) {
  return corner % 3 == 0 ? corner + 2 : corner - 1;
}

struct CornerFans {
  std::vector<std::uint32_t> of_corner;
  std::uint32_t count = 0;
};

/// A triangle with no handedness joins a fan at the same point, if there is one.
CornerFans FindFans(const Surface& surface, const std::vector<Float2>& uvs,
                    std::span<const UvHandedness> triangles);

}  // namespace galley::mesh
