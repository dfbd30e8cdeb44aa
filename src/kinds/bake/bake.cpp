#include "galley/bake.h"

#include "base/try.h"
#include "geometry/trs.h"
#include "kinds/bake/scene.h"
#include "kinds/collision/fit.h"

namespace galley {

StepInfo BakeStepInfo(std::string_view kind) {
  return {.name = std::string(kind),
          .libraries = "collision " + std::to_string(collision::kFitVersion),
          .input_kinds = {Kind(LevelView::kKind), Kind(mesh::kMeshKind), Kind(collision::kCollisionKind)}};
}

Result<BakeGeometry> ReadBakeGeometry(CookContext& context) {
  GALLEY_ASSIGN(bake::Scene scene, bake::Scene::Of(context));
  BakeGeometry geometry{.keys = std::move(scene.recipe.keys), .lights = std::move(scene.lights)};
  for (const bake::SceneMesh& mesh : scene.meshes) {
    bake::Soup soup = bake::Soup::Of(mesh.canonical);
    geometry.meshes.push_back({std::move(soup.positions), std::move(soup.indices)});
  }
  for (const bake::Instance& instance : scene.instances)
    geometry.instances.push_back({instance.id, instance.mesh, ToRows(instance.to_level)});
  return geometry;
}

}  // namespace galley
