// A surface whose vertices are in their final format, and the steps that work on those bytes.
#pragma once

#include <cstdint>
#include <vector>

#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cook/vertex_layout.h"

namespace galley::mesh {

struct PackedSurface {
  std::vector<std::uint32_t> indices;
  Bytes vertices;                 ///< Whole, and all in use.
  std::vector<Meshlet> meshlets;  ///< With no first vertex yet, and a first index within the surface.
};

/// One level of detail: a PackedSurface for each of the mesh's surfaces.
struct Level {
  std::vector<PackedSurface> surfaces;
  float error = 0;
};

/// Merges vertices whose bytes are equal. After quantising, that includes those that differed only by noise.
void WeldVertices(PackedSurface& surface, const VertexLayout& layout);

void OrderForVertexCache(PackedSurface& surface, const VertexLayout& layout);

/// Those of `vertices` that `indices` use, in order of first use.
PackedSurface KeepUsed(std::vector<std::uint32_t> indices, ByteSpan vertices, const VertexLayout& layout);

/// As they decode.
std::vector<Float3> PositionsOf(const PackedSurface& surface, const VertexLayout& layout);
Float4 ReadAttribute(const PackedSurface& surface, const VertexLayout& layout,
                     const LaidOutAttribute& attribute, std::size_t vertex);

/// Where a vertex's deltas are in its surface's morphs.
std::uint32_t MorphRowOf(const PackedSurface& surface, const VertexLayout& layout, std::size_t vertex);

}  // namespace galley::mesh
