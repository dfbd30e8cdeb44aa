#pragma once

#include "formats/mesh/mesh_layout.h"
#include "kinds/mesh/cook/packed_surface.h"

namespace galley::mesh {

/// Writes a level's block, and returns its record but for where the block lies.
mesh_layout::Lod EncodeLevel(const CanonicalMesh& mesh, const Level& level, const VertexLayout& layout,
                             ByteWriter& block);

}  // namespace galley::mesh
