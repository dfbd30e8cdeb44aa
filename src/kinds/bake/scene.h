// A level with its prefabs opened out, in canonical space.
#pragma once

#include <map>

#include "galley/bake.h"
#include "geometry/box_tree.h"
#include "kinds/level/canonical.h"
#include "kinds/mesh/canonical.h"

namespace galley::bake {

struct Instance {
  std::uint32_t actor = 0;  ///< The index of its actor in the recipe.
  ActorId id;
  Affine to_level;
  std::size_t mesh = 0;
  double lightmap_scale = 1;
  level::ActorFlags flags;  ///< Only those that the bake's subject goes by are of use.
};

struct SceneMesh {
  mesh::CanonicalMesh canonical;
  const CookInput* input = nullptr;
  bool is_collision = false;  ///< It stands for collision shapes, as `MeshOfColliders` describes.
};

struct Scene {
  level::BakeRecipe recipe;
  std::vector<SceneMesh> meshes;    ///< Each has a triangle.
  std::vector<Instance> instances;  ///< Depth first, in order of id. None is flat or of no size.
  std::vector<LevelLight> lights;   ///< Only the baked lights are here.

  static Result<Scene> Of(CookContext& context);
};

/// All the triangles of a mesh, in one list.
struct Soup {
  std::vector<Float3> positions;
  std::vector<std::uint32_t> indices;
  std::vector<std::uint32_t> surfaces;  ///< The index of each triangle's surface.

  /// Joins the surfaces, and welds the vertices that are at one position.
  static Soup Of(const mesh::CanonicalMesh& mesh);
};

}  // namespace galley::bake
