// Finds which of a scene's still objects are copies of one mesh.
#pragma once

#include "kinds/mesh/import/object_models.h"
#include "kinds/mesh/import/omissions.h"

namespace galley::mesh {

struct DistinctMesh {
  std::string name;               ///< Two may have the same one.
  std::vector<std::size_t> uses;  ///< The first of these stands for all.
};

/// Objects share a mesh if they have the same triangles and materials under the same mesh name, and the same
/// levels of detail and colliders. The result does not depend on the order of `uses`.
///
/// An object that has no levels, or no colliders, first takes those of a copy that has, as it would in an
/// engine that keeps them with the mesh. Colliders need only the same triangles, and levels the same
/// materials too. Each of `uses` is told what it has taken.
std::vector<DistinctMesh> FindDistinctMeshes(const SourceModel& model, const ObjectGraph& graph,
                                             std::span<MeshUse> uses, Omissions& omissions);

}  // namespace galley::mesh
