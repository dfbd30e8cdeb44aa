#pragma once

#include <span>
#include <string>

#include "galley/result.h"
#include "kinds/mesh/cook/packed_surface.h"

namespace galley::mesh {

/// Writes the file of formats/mesh_layout.h. Surfaces must be in order of material slot, then part.
Result<Bytes> Encode(std::span<const PackedSurface> surfaces, const VertexLayout& layout,
                     std::span<const Part> parts, std::span<const std::string> material_slots);

}  // namespace galley::mesh
