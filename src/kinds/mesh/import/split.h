#pragma once

#include "kinds/mesh/canonical.h"

namespace galley::mesh {

/// A mesh for each part that has triangles, moved so that its pivot is the origin. It is not turned. A part
/// that is skinned keeps its joints, which put it back in its place; a rigid one becomes static.
std::vector<CanonicalMesh> SplitByPart(const CanonicalMesh& mesh);

}  // namespace galley::mesh
