// A fitted shape, in canonical space. The cooker writes these for the game, and the bakes read them.
#pragma once

#include <string>

#include "galley/collision_view.h"
#include "kinds/collision/convex_hull.h"
#include "kinds/collision/triangle_mesh.h"

namespace galley::collision {

/// See `CollisionShape`.
struct Shape {
  ShapeType type = ShapeType::kBox;
  std::string name;
  std::optional<std::uint32_t> part;
  bool is_trigger = false;
  std::uint32_t surface = 0;

  Affine frame;  ///< It only turns and moves.
  Vector half_extents;
  double radius = 0;
  double half_height = 0;

  TriangleMesh mesh;  ///< That of a hull or a mesh. Only a mesh has surfaces in it.

  static Shape Of(const Hull& hull);
};

/// Returns the shape as triangles, each with its surface. Those of a sphere or a capsule have their corners
/// on it, and lie within 1% of its radius.
TriangleMesh Tessellate(const Shape& shape);

/// Returns the faces of a hull whose triangles face outward by the right-hand rule.
std::vector<HullPlane> PlanesOf(const TriangleMesh& hull);

/// Returns a shape of the cooked file, in the engine's axes, with triangles that face outward by the
/// right-hand rule. `Tessellate` takes it as it does any other.
Shape FromCooked(const CollisionShape& cooked, const Space& space);

/// Returns whether the engine's winding is the opposite of what the right-hand rule gives.
inline bool ReversesTriangles(const Space& space) {
  return (space.handedness == Handedness::kLeft) != (space.winding == Winding::kClockwise);
}

}  // namespace galley::collision
