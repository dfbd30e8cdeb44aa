// Finds which of a scene's still objects are copies of one mesh.
#pragma once

#include "kinds/mesh/import/object_graph.h"

namespace galley::mesh {

/// One place where an object that is not rigged stands.
struct MeshUse {
  NodeIndex root{};
  std::optional<Affine> shear;  ///< What its actor cannot hold of its transform, and so its mesh must.
};

struct DistinctMesh {
  std::string name;               ///< Two may have the same one.
  std::vector<std::size_t> uses;  ///< The first of these stands for all.
};

/// Objects share a mesh if they have the same triangles and materials under the same mesh name, and the same
/// levels of detail and colliders. One that has neither takes those of another, as it would in an engine that
/// keeps them with the mesh. The result does not depend on the order of `uses`.
std::vector<DistinctMesh> FindDistinctMeshes(const SourceModel& model, const ObjectGraph& graph,
                                             std::span<const MeshUse> uses);

}  // namespace galley::mesh
