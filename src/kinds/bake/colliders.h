#pragma once

#include "galley/cooker.h"
#include "kinds/mesh/canonical.h"

namespace galley::bake {

/// Fits the shapes of a collision asset as its own cook does, and returns all but the triggers as triangles.
/// Each surface of the mesh has only positions and indices, and its `material_slot` is an index of the
/// collision's surfaces. The store keeps the result, so the next bake does not fit the shapes again.
Result<mesh::CanonicalMesh> MeshOfColliders(ByteSpan collision_product, CookContext& context);

}  // namespace galley::bake
