#pragma once

#include "geometry/box_tree.h"

namespace galley {

using Triangle = std::array<Vector, 3>;

inline Triangle TriangleAt(std::span<const Float3> positions, std::span<const std::uint32_t> indices,
                           std::size_t triangle) {
  return {Widen(positions[indices[3 * triangle]]), Widen(positions[indices[3 * triangle + 1]]),
          Widen(positions[indices[3 * triangle + 2]])};
}

/// Twice as long as its area.
inline Vector NormalOf(const Triangle& triangle) {
  return Cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

/// Each corner times its share.
inline Vector PointOn(const Triangle& triangle, Vector shares) {
  return triangle[0] * shares.x + triangle[1] * shares.y + triangle[2] * shares.z;
}

/// The corners' shares in its point that is nearest to `point`.
Vector NearestShares(const Triangle& triangle, Vector point);

BoxTree TreeOfTriangles(std::span<const Float3> positions, std::span<const std::uint32_t> indices);

}  // namespace galley
