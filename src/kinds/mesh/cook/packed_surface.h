// A surface whose vertices are in their final format, and the steps that work on those bytes.
#pragma once

#include <cstdint>
#include <vector>

#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cook/extent.h"
#include "kinds/mesh/cook/vertex_layout.h"

namespace galley::mesh {

struct PackedSurface {
  std::uint32_t part = 0;
  std::uint32_t material_slot = 0;
  std::vector<std::uint32_t> indices;
  Bytes vertices;
  Extent<3> extent;  ///< Of the positions as they decode.
};

/// Where the layout has an attribute that the surface lacks, UVs are zero and colours white.
PackedSurface Quantize(const Surface& surface, const VertexLayout& layout);

/// Merges vertices whose bytes are equal. After quantising, that includes those that differed only by noise.
void WeldVertices(PackedSurface& surface, std::size_t stride);

/// Orders triangles for the vertex cache, then vertices by first use.
void OrderForGpu(PackedSurface& surface, std::size_t stride);

}  // namespace galley::mesh
