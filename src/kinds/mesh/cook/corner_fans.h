// Groups the corners of triangles into the fans that tangents.h describes. A corner is a place in the
// indices.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cook/threads.h"

namespace galley::mesh {

/// Of a triangle's UV mapping. One that covers no area has none.
enum class UvHandedness : std::uint8_t { kNone, kRight, kLeft };

constexpr std::uint32_t NextCorner(std::uint32_t corner) {
  return corner % 3 == 2 ? corner - 2 : corner + 1;
}

constexpr std::uint32_t PreviousCorner(std::uint32_t corner) {
  return corner % 3 == 0 ? corner + 2 : corner - 1;
}

/// Returns a number for each corner, which is equal where position, normal and UV are, and is below the
/// number of vertices.
std::vector<std::uint32_t> PointsOfCorners(const Surface& surface, const std::vector<Float2>& uvs,
                                           const Threads& threads);

/// Finds the fans at one point after another.
class FanFinder {
 public:
  /// `points` is the result of `PointsOfCorners`. Both spans must outlive the finder.
  FanFinder(std::span<const std::uint32_t> points, std::span<const UvHandedness> triangles)
      : points_(points), triangles_(triangles) {}

  /// `corners` are all those at one point. Returns for each of them the place in `corners` of the first one
  /// in its fan, which holds until the next call. A triangle with no handedness joins a fan at the same
  /// point, if there is one.
  std::span<const std::uint32_t> Find(std::span<const std::uint32_t> corners);

 private:
  std::uint32_t FirstOf(std::uint32_t place);

  std::span<const std::uint32_t> points_;
  std::span<const UvHandedness> triangles_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> incoming_;  ///< Each corner's edge, and its place.
  std::vector<std::uint32_t> firsts_;
};

}  // namespace galley::mesh
