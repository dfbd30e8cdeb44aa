// Approximates a mesh by a few convex hulls.
//
// The triangles are cut into clusters, always the cluster whose hull closes off the most air, until there are
// several times more clusters than hulls. Then the pairs that lose least are merged again, which undoes the
// cuts that did not turn out well. A grid only measures the air. The hulls go around the triangles
// themselves, so a floor or a step stays at its exact height, and the mesh need not be closed.
#pragma once

#include "galley/job.h"
#include "kinds/collision/convex_hull.h"
#include "kinds/collision/triangle_mesh.h"

namespace galley::collision {

/// The mesh must be welded, and have a triangle and no degenerate one. The result is of no use if the job is
/// cancelled.
std::vector<SurfacedHull> Decompose(const TriangleMesh& mesh, std::size_t most_hulls,
                                    std::size_t most_vertices, JobContext& context);

}  // namespace galley::collision
