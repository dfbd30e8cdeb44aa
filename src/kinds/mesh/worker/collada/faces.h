// Reads which corners make up the faces of a primitive, whichever way it lists them.
#pragma once

#include "kinds/mesh/worker/collada/document.h"

namespace galley::mesh::collada {

/// Each corner has `stride` indices, and each input of the primitive takes the one at its own offset.
struct Faces {
  std::size_t stride = 1;
  std::vector<std::uint32_t> indices;
  std::vector<std::uint32_t> ends;  ///< For each face, the corner after its last.

  /// Returns the index at `offset` of each corner.
  std::vector<std::uint32_t> IndicesAt(std::size_t offset) const;
};

/// True for `triangles`, `polylist`, `polygons`, `trifans` and `tristrips`.
bool HasFaces(Element primitive);

/// Strips, fans and polygons with holes become triangles. The last need the mesh's `points`, into which each
/// corner has an index at `point_offset`.
Result<Faces> ReadFaces(Document& document, Element primitive, std::size_t stride,
                        std::span<const Float3> points, std::size_t point_offset);

}  // namespace galley::mesh::collada
