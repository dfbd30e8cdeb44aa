#include "kinds/collision/shape.h"

#include <numeric>

#include "geometry/trs.h"
#include "kinds/collision/extent.h"

namespace galley::collision {
namespace {

/// A round shape has this many segments in each quarter of a turn. It is a power of two.
constexpr std::size_t kQuarterSegments = 8;

/// Returns the cosine and the sine of each step of a quarter turn, both ends included, by halving angles.
std::array<Vector, kQuarterSegments + 1> QuarterCircle() {
  std::array<Vector, kQuarterSegments + 1> arc;
  arc.front() = {1, 0, 0};
  arc.back() = {0, 1, 0};
  for (std::size_t step = kQuarterSegments / 2; step > 0; step /= 2) {
    for (std::size_t i = step; i < kQuarterSegments; i += 2 * step)
      arc[i] = Normalized(arc[i - step] + arc[i + step]);
  }
  return arc;
}

TriangleMesh TessellateBox(const Shape& box) {
  TriangleMesh mesh{.indices = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6}};
  mesh.positions.resize(8);
  for (unsigned corner = 0; corner < 8; ++corner) {
    const auto sign = [&](unsigned bit) { return (corner & bit) != 0 ? 1.0 : -1.0; };
    mesh.positions[corner] = Narrow(box.frame.Point(Times(box.half_extents, {sign(1), sign(2), sign(4)})));
  }
  return mesh;
}

/// Rings run from the lower pole to the upper one, with two at the equator. A sphere's coincide, as do the
/// points of a pole, and are welded.
TriangleMesh TessellateCapsule(const Shape& capsule) {
  constexpr std::uint32_t kAround = 4 * kQuarterSegments;
  const auto arc = QuarterCircle();
  TriangleMesh mesh;
  const auto add_ring = [&](Vector latitude, double side) {
    const double height = side * (capsule.half_height + latitude.y * capsule.radius);
    for (std::size_t i = 0; i < kAround; ++i) {
      Vector out = arc[i % kQuarterSegments] * (latitude.x * capsule.radius);
      for (std::size_t turn = 0; turn < i / kQuarterSegments; ++turn) out = {-out.y, out.x, 0};
      mesh.positions.push_back(Narrow(capsule.frame.Point({out.x, height, out.y})));
    }
  };
  for (std::size_t i = arc.size(); i > 0; --i) add_ring(arc[i - 1], -1);
  for (const Vector latitude : arc) add_ring(latitude, 1);
  for (std::uint32_t i = 0; i + kAround < mesh.positions.size(); ++i) {
    const std::uint32_t next = i - i % kAround + (i + 1) % kAround;
    mesh.indices.insert(mesh.indices.end(), {i, i + kAround, next, next, i + kAround, next + kAround});
  }
  return mesh;
}

}  // namespace

Shape Shape::Of(const Hull& hull) {
  Shape shape{.type = ShapeType::kHull};
  shape.mesh.positions.reserve(hull.vertices.size());
  for (const Vector vertex : hull.vertices) shape.mesh.positions.push_back(Narrow(vertex));
  for (const auto& face : hull.faces)
    shape.mesh.indices.insert(shape.mesh.indices.end(), face.begin(), face.end());
  return shape;
}

TriangleMesh Tessellate(const Shape& shape) {
  if (shape.type == ShapeType::kMesh) return shape.mesh;
  TriangleMesh mesh = shape.type == ShapeType::kHull  ? shape.mesh
                      : shape.type == ShapeType::kBox ? TessellateBox(shape)
                                                      : TessellateCapsule(shape);
  mesh.surfaces.assign(mesh.TriangleCount(), shape.surface);
  mesh.Weld();
  mesh.RemoveUseless();
  return mesh;
}

/// The largest triangles come first, since their normals are the most precise.
std::vector<HullPlane> PlanesOf(const TriangleMesh& hull) {
  const std::vector<Vector> points = hull.Points();
  const double rounding = Scale::Of(points).rounding;
  std::vector<std::size_t> order(hull.TriangleCount());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return AreaOf(hull.At(i)); });
  std::vector<HullPlane> planes;
  for (const std::size_t i : order) {
    const Triangle triangle = hull.At(i);
    const auto holds = [&](const HullPlane& plane) {
      return Extent::Of(triangle, Widen(plane.normal)).low >= plane.distance - rounding;
    };
    const Float3 normal = Narrow(Normalized(NormalOf(triangle)));
    if (normal == Float3{} || std::ranges::any_of(planes, holds)) continue;
    planes.push_back({normal, static_cast<float>(Extent::Of(points, Widen(normal)).high) + 0.0F});
  }
  return planes;
}

Shape FromCooked(const CollisionShape& cooked, const Space& space) {
  Shape shape{cooked.type,
              std::string(cooked.name),
              cooked.part,
              cooked.is_trigger,
              cooked.surface,
              ToAffine({cooked.center, cooked.rotation}),
              Widen(cooked.half_extents),
              cooked.radius,
              cooked.half_height,
              {{cooked.vertices.begin(), cooked.vertices.end()},
               {cooked.indices.begin(), cooked.indices.end()},
               {cooked.triangle_surfaces.begin(), cooked.triangle_surfaces.end()}}};
  if (ReversesTriangles(space)) shape.mesh.Reverse();
  return shape;
}

}  // namespace galley::collision
