// Makes normals for a polygon mesh whose file says only which edges are smooth.
#pragma once

#include <functional>

#include "kinds/mesh/import/polygon_mesh.h"

namespace galley::mesh {

/// One face's side of an edge: the face, and the corner at which the edge starts in that face.
struct FaceEdge {
  std::uint32_t face = 0;
  std::uint32_t corner = 0;
};

/// Returns a normal for each corner. `is_smooth` is asked about each pair of faces that share an edge. The
/// faces that smooth edges join around a point share one normal there, to which each adds by its angle. Fails
/// if a corner's point is out of range.
Result<std::vector<Float3>> SmoothNormals(const PolygonMesh& mesh,
                                          const std::function<bool(FaceEdge, FaceEdge)>& is_smooth);

}  // namespace galley::mesh
