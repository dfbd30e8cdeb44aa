#include "kinds/bake/colliders.h"

#include "base/try.h"
#include "kinds/collision/fit.h"
#include "steps/damaged_product.h"

namespace galley::bake {
namespace {

Result<Bytes> FitColliders(ByteSpan product, CookContext& context) {
  GALLEY_ASSIGN(collision::CanonicalCollision canonical, collision::ReadCanonicalCollision(product));
  std::erase_if(canonical.pieces, [](const collision::Piece& piece) { return piece.is_trigger; });
  GALLEY_ASSIGN(const collision::FittedShapes fitted, collision::FitShapes(canonical, context));
  std::vector<mesh::Surface> surfaces;
  for (const collision::Shape& shape : fitted.shapes) {
    const collision::TriangleMesh triangles = collision::Tessellate(shape);
    std::map<std::uint32_t, collision::TriangleMesh> by_surface;
    for (std::size_t i = 0; i < triangles.indices.size(); ++i) {
      collision::TriangleMesh& same = by_surface[triangles.surfaces[i / 3]];
      same.indices.push_back(static_cast<std::uint32_t>(same.positions.size()));
      same.positions.push_back(triangles.positions[triangles.indices[i]]);
    }
    for (auto& [surface, same] : by_surface) {
      same.Weld();
      surfaces.push_back({.part = shape.part.value_or(0),
                          .material_slot = surface,
                          .indices = std::move(same.indices),
                          .positions = std::move(same.positions)});
    }
  }
  return Pack(surfaces);
}

}  // namespace

Result<mesh::CanonicalMesh> MeshOfColliders(ByteSpan collision_product, CookContext& context) {
  GALLEY_ASSIGN(const Bytes packed,
                context.RunPart("collision_shapes", Pack(collision::kFitVersion, Hash::Of(collision_product)),
                                [&] { return FitColliders(collision_product, context); }));
  std::optional<std::vector<mesh::Surface>> surfaces = Unpack<std::vector<mesh::Surface>>(packed);
  if (!surfaces) return DamagedProduct("collision");
  return mesh::CanonicalMesh{.surfaces = *std::move(surfaces)};
}

}  // namespace galley::bake
