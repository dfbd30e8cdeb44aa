// Measures how much open air a convex hull would close off around a mesh.
#pragma once

#include "kinds/collision/convex_hull.h"
#include "kinds/collision/triangle_mesh.h"

namespace galley::collision {

/// How badly a hull fits.
struct Misfit {
  /// The air in the hull, each bit weighted by its distance from the mesh, so that a closed doorway costs
  /// more than as much air spread over a rough wall. It is in metres to the fourth power.
  double cost = 0;
  double depth = 0;  ///< The greatest such distance.
};

/// The distance from the mesh on a grid, which is zero on the mesh and inside it.
///
/// A game's mesh is often open, and its parts run through one another. So a point is inside if a ray from it
/// leaves through more faces than it enters, both ways along X and Z, and upward. Downward does not count,
/// since props often have no underside. Where the rays disagree the point is air, which at worst spends a
/// hull on a hollow that nothing can reach.
class AirField {
 public:
  /// The grid has about `node_count` nodes. The mesh must have a triangle.
  AirField(const TriangleMesh& mesh, std::size_t node_count);

  /// Returns the distance between nodes. Detail that is finer than this is not seen.
  double Spacing() const { return spacing_; }

  /// Estimates the misfit from about `samples` points on the hull, and as many within it.
  Misfit Measure(const Hull& hull, std::size_t samples) const;

 private:
  /// These are in the grid's space, in which nodes are at whole numbers.
  Vector ToGrid(Vector point) const { return (point - origin_) * per_metre_; }
  Triangle ToGrid(const Triangle& t) const { return {ToGrid(t[0]), ToGrid(t[1]), ToGrid(t[2])}; }
  double DistanceAt(Vector point) const;

  void FindDistances(const TriangleMesh& mesh);
  void ClearInside(const TriangleMesh& mesh);
  std::vector<std::int32_t> CrossingsAlong(std::size_t axis, const TriangleMesh& mesh) const;

  Vector origin_;
  double spacing_ = 0;
  double per_metre_ = 0;
  std::array<std::size_t, 3> counts_{};
  std::array<std::size_t, 3> strides_{};
  std::vector<float> distances_;
};

}  // namespace galley::collision
