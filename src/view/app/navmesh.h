#pragma once

#include "view/app/overlay_vertex.h"
#include "view/app/snapshot.h"

namespace galley::view {

/// Three vertices for each triangle. Neighbouring polygons differ in shade.
std::vector<OverlayVertex> NavMeshTriangles(const NavMeshView& navmesh, const glm::mat4& from_engine);

}  // namespace galley::view
