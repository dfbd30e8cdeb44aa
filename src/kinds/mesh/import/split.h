#pragma once

#include "kinds/mesh/import/assemble.h"

namespace galley::mesh {

/// A mesh for each part that has triangles, moved so that its pivot is the origin. It is not turned. A part
/// that is skinned keeps its joints, which put it back in its place; a rigid one becomes static. Each has
/// its own levels of detail and collision shapes.
std::vector<AssembledMesh> SplitByPart(const AssembledMesh& whole);

}  // namespace galley::mesh
