// Writes the bytes of a cooked mesh.
#pragma once

#include "kinds/mesh/cook/packed_surface.h"

namespace galley::mesh {

/// `levels` start with the finest. Of its surfaces, `mesh` need only give the parts, slots and morphs.
Result<Bytes> Encode(const CanonicalMesh& mesh, std::span<const Level> levels, const VertexLayout& layout,
                     const Space& space, const Threads& threads);

}  // namespace galley::mesh
