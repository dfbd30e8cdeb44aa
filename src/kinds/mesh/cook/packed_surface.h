// A surface whose vertices are in their final format, and the steps that work on those bytes.
#pragma once

#include <cstdint>
#include <vector>

#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cook/threads.h"
#include "kinds/mesh/cook/vertex_layout.h"

namespace galley::mesh {

/// A level with this many triangles is large: its triangles are sorted in space and worked on in runs.
inline constexpr std::size_t kLargeLevel = 100'000;

struct PackedSurface {
  std::uint32_t source = 0;  ///< The surface of the mesh that gives it its part, material slot and morphs.
  std::vector<std::uint32_t> indices;
  Bytes vertices;                 ///< Whole.
  std::vector<Float3> positions;  ///< Of the vertices, as they decode.
  std::vector<Meshlet> meshlets;  ///< With no first vertex yet, and a first index within the surface.
};

/// One level of detail. None of its surfaces is empty.
struct Level {
  std::vector<PackedSurface> surfaces;
  float error = 0;

  std::size_t TriangleCount() const;
};

double LongestSideOf(std::span<const PackedSurface> surfaces);

/// The triangles of some surfaces as one list.
struct JoinedSurfaces {
  std::vector<Float3> positions;
  std::vector<std::uint32_t> indices;

  void Add(std::span<const PackedSurface> surfaces);
};

/// Makes the indices name the first of each set of vertices whose bytes are equal. After quantising, that
/// includes those that differed only by noise.
void WeldVertices(PackedSurface& surface, const VertexLayout& layout, const Threads& threads);

/// Leaves only the vertices that the indices use, in order of first use.
void KeepUsed(PackedSurface& surface, const VertexLayout& layout, const Threads& threads);

/// Reorders the triangles so that any run of them lies close together.
void SortInSpace(PackedSurface& surface, const Threads& threads);

Float4 ReadAttribute(const PackedSurface& surface, const VertexLayout& layout,
                     const LaidOutAttribute& attribute, std::size_t vertex);

/// Where a vertex's deltas are in its surface's morphs.
std::uint32_t MorphRowOf(const PackedSurface& surface, const VertexLayout& layout, std::size_t vertex);

}  // namespace galley::mesh
