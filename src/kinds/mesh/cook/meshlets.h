#pragma once

#include "kinds/mesh/cook/packed_surface.h"

namespace galley::mesh {

/// Reorders the triangles so that each meshlet is a run of them. They must face outward by the right-hand
/// rule.
void BuildMeshlets(PackedSurface& surface, const VertexLayout& layout, const MeshletSettings& settings);

}  // namespace galley::mesh
