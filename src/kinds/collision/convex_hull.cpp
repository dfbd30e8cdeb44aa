#include "kinds/collision/convex_hull.h"

#include <cassert>

#include "kinds/collision/extent.h"
#include "kinds/collision/quickhull.h"

namespace galley::collision {
namespace {

/// Four points that are far apart, and three axes at right angles: along the first two points, towards the
/// third, and towards the fourth. However thin the points are, and whichever way they are turned, they fill
/// a good share of the box along these axes. So that box makes a precise grid.
struct Simplex {
  std::array<std::uint32_t, 4> corners{};
  std::array<Vector, 3> axes;
  std::array<Extent, 3> extents;

  explicit Simplex(std::span<const Vector> points) {
    corners[0] = FurthestFrom(points, points.front());
    const Vector origin = points[corners[0]];
    corners[1] = FurthestFrom(points, origin);
    axes[0] = Normalized(points[corners[1]] - origin);
    corners[2] = FurthestBy(points, [&](Vector point) {
      const Vector aside = Cross(point - origin, axes[0]);
      return Dot(aside, aside);
    });
    // For points on a line, the first projection leaves only rounding, which may point anywhere.
    axes[1] = AlongPlane(AlongPlane(points[corners[2]] - origin, axes[0]), axes[0]);
    if (axes[1] == Vector{} || std::abs(Dot(axes[0], axes[1])) > 1e-6) axes[1] = AnyPerpendicular(axes[0]);
    axes[2] = Cross(axes[0], axes[1]);
    corners[3] = FurthestBy(points, [&](Vector point) { return std::abs(Dot(point - origin, axes[2])); });
    for (const Vector point : points) {
      for (std::size_t i = 0; i < 3; ++i) extents[i].Include(Dot(point, axes[i]));
    }
  }
};

Hull HullOnGrid(std::span<const Vector> points, const Simplex& simplex, std::size_t most_vertices,
                double tolerance) {
  std::array<double, 3> cell{};
  std::vector<GridPoint> grid(points.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Extent& extent = simplex.extents[axis];
    cell[axis] = extent.Size() / kGridSize;
    const double cells_per_metre = 1 / cell[axis];
    for (std::size_t i = 0; i < points.size(); ++i)
      grid[i][axis] =
          static_cast<std::int64_t>((Dot(points[i], simplex.axes[axis]) - extent.low) * cells_per_metre);
  }
  Quickhull hull(std::move(grid), Widen(cell), simplex.corners);
  hull.Grow(most_vertices, tolerance);
  return hull.ToHull(points);
}

std::vector<Vector> Thickened(std::span<const Vector> points, Vector half_step) {
  std::vector<Vector> thick;
  thick.reserve(2 * points.size());
  for (const Vector point : points) thick.insert(thick.end(), {point - half_step, point + half_step});
  return thick;
}

double DistanceToFaces(const Hull& hull, Vector point) {
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < hull.faces.size(); ++i) {
    const Triangle face = hull.Face(i);
    least = std::min(least, Length(PointOn(face, NearestShares(face, point)) - point));
  }
  return least;
}

/// Returns the vertices that may lie within a face or an edge. Any other vertex stands clear of all its
/// neighbours along its normal.
std::vector<Vector> DoubtfulVertices(const Hull& hull, double tolerance) {
  std::vector<Vector> normals(hull.vertices.size());
  for (std::size_t i = 0; i < hull.faces.size(); ++i) {
    const Vector normal = Normalized(NormalOf(hull.Face(i)));
    for (const std::uint32_t corner : hull.faces[i]) normals[corner] = normals[corner] + normal;
  }
  std::vector<bool> is_doubtful(hull.vertices.size());
  for (const auto& face : hull.faces) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Vector rise = hull.vertices[face[i]] - hull.vertices[face[(i + 1) % 3]];
      if (Dot(rise, Normalized(normals[face[i]])) <= tolerance) is_doubtful[face[i]] = true;
    }
  }
  std::vector<Vector> doubtful;
  for (std::size_t i = 0; i < is_doubtful.size(); ++i) {
    if (is_doubtful[i]) doubtful.push_back(hull.vertices[i]);
  }
  return doubtful;
}

}  // namespace

Scale Scale::Of(std::span<const Vector> points) {
  if (points.empty()) return {};
  Extent x;
  Extent y;
  Extent z;
  for (const Vector point : points) {
    x.Include(point.x);
    y.Include(point.y);
    z.Include(point.z);
  }
  const double size = Length({x.Size(), y.Size(), z.Size()});
  const double reach = std::max({-x.low, x.high, -y.low, y.high, -z.low, z.high});
  const double rounding = std::max({size * 4e-6, reach * 2e-7, 1e-12});
  return {size, rounding, std::max(std::min(size * 1e-3, 2e-3), 16 * rounding)};
}

Hull ConvexHull(std::span<const Vector> points, std::size_t most_vertices, double tolerance) {
  assert(most_vertices >= 4);
  const Scale scale = Scale::Of(points);
  if (scale.size <= scale.rounding) return {};
  Simplex simplex(points);
  std::vector<Vector> thick;
  for (const std::size_t axis : {1U, 2U}) {
    if (simplex.extents[axis].Size() >= scale.thickness / 2) continue;
    thick = Thickened(points, simplex.axes[axis] * (scale.thickness / 2));
    points = thick;
  }
  if (!thick.empty()) simplex = Simplex(points);
  Hull hull = HullOnGrid(points, simplex, most_vertices, tolerance);
  hull.was_flat = !thick.empty();
  return hull;
}

Hull TidyHull(std::span<const Vector> points, std::size_t most_vertices) {
  const double rounding = Scale::Of(points).rounding;
  Hull hull = ConvexHull(points, most_vertices, rounding);
  for (const Vector doubtful : DoubtfulVertices(hull, rounding)) {
    std::vector<Vector> others = hull.vertices;
    if (std::erase(others, doubtful) == 0) continue;
    Hull smaller = ConvexHull(others, most_vertices, 0);
    if (smaller.was_flat || DistanceToFaces(smaller, doubtful) > rounding) continue;
    hull.vertices = std::move(smaller.vertices);
    hull.faces = std::move(smaller.faces);
  }
  return hull;
}

}  // namespace galley::collision
