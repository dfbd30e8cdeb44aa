#include <cmath>

#include "fuzz/targets/checks.h"
#include "fuzz/targets/walks.h"
#include "galley/collision_view.h"

namespace galley::fuzz {

bool WalkCollision(ByteSpan bytes) {
  const Result<CollisionView> view = CollisionView::Open(bytes);
  if (!view) return false;
  Require(view->GetSpace().IsValid(), "a space is valid");
  (void)view->GetBounds();
  for (std::uint32_t i = 0; i < view->SurfaceCount(); ++i) Touch(view->SurfaceName(i));
  for (std::uint32_t i = 0; i < view->ShapeCount(); ++i) {
    const CollisionShape shape = view->Shape(i);
    Require(shape.type <= ShapeType::kMesh, "a shape's type is known");
    Require(shape.radius >= 0 && shape.half_height >= 0, "a size is not negative");
    Require(shape.type != ShapeType::kMesh || shape.indices.size() == 3 * shape.triangle_surfaces.size(),
            "each triangle of a mesh has a surface");
    Touch(shape.name);
    RequireBelow(shape.surface, view->SurfaceCount());
    for (const std::uint16_t surface : shape.triangle_surfaces) RequireBelow(surface, view->SurfaceCount());
    for (const std::uint32_t index : shape.indices) RequireBelow(index, shape.vertices.size());
    for (const auto& vertex : shape.vertices) Require(std::isfinite(vertex[2]), "a vertex is finite");
    for (const HullPlane& plane : shape.planes) Require(std::isfinite(plane.distance), "a plane is finite");
  }
  return true;
}

}  // namespace galley::fuzz
