// Convex hulls. Which side of a face a point lies on is decided in integers, so no input can make the
// algorithm fail, and every machine finds the same hull.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/triangles.h"

namespace galley::collision {

/// A closed convex surface around a volume. It is empty if it was made of fewer than two distinct points.
struct Hull {
  std::vector<Vector> vertices;
  std::vector<std::array<std::uint32_t, 3>> faces;  ///< Counter-clockwise from outside.
  bool was_flat = false;  ///< The points lay in a plane or on a line, and were given a thickness.
  double missed = 0;      ///< About how far the furthest point that was left out lies outside the hull.

  Triangle Face(std::size_t index) const {
    return {vertices[faces[index][0]], vertices[faces[index][1]], vertices[faces[index][2]]};
  }
};

struct SurfacedHull {
  Hull hull;
  std::uint32_t surface = 0;  ///< The surface with the most area among the triangles that it goes around.
};

/// The lengths that go with a set of points, in metres.
struct Scale {
  double size = 0;       ///< The diagonal of the box around the points.
  double rounding = 0;   ///< Differences that are smaller than this may be due to the points being floats.
  double thickness = 0;  ///< What a flat shape is thickened to, since physics engines need a volume.

  static Scale Of(std::span<const Vector> points);
};

/// Adds the points furthest first, until the hull has `most_vertices`, which must be at least 4, or no point
/// is more than `tolerance` outside it. The vertices are among the points, unless those are flat.
Hull ConvexHull(std::span<const Vector> points, std::size_t most_vertices, double tolerance);

/// Like `ConvexHull`, with no tolerance but for rounding, and with no vertex within a face or an edge.
Hull TidyHull(std::span<const Vector> points, std::size_t most_vertices);

}  // namespace galley::collision
