// The hulls of a node that an artist modelled as one or more convex solids.
#pragma once

#include "kinds/collision/convex_hull.h"
#include "kinds/collision/triangle_mesh.h"

namespace galley::collision {

/// Physics engines take no more, so even an artist's hull is reduced to this.
inline constexpr std::size_t kMostHullVertices = 255;

struct AuthoredHulls {
  std::vector<SurfacedHull> hulls;
  bool is_concave = false;  ///< A hull closes off a hollow that is deeper than a twentieth of its size.
};

/// The mesh must be welded, and have a triangle and no degenerate one.
AuthoredHulls HullsOfSolids(const TriangleMesh& mesh);

}  // namespace galley::collision
