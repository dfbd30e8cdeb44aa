// Measures how far a level strays from the full mesh, in both directions.
#pragma once

#include "geometry/triangle_tree.h"
#include "kinds/mesh/simplify/working_mesh.h"

namespace galley::mesh {

/// Returns how far two meshes lie from each other, going by every vertex and the centre of every triangle of
/// each, or `at_least` if that is more. Neither may be empty.
double DistanceBetween(const JoinedSurfaces& a, const JoinedSurfaces& b, double at_least,
                       const Threads& threads);

/// Does the same job for a mesh that is being simplified, in much less time. It follows each point of the
/// full mesh through its collapses, so it knows where to look for the nearest triangle. In a large mesh, it
/// measures only a sample of the points and triangles.
class StrayGauge {
 public:
  /// `mesh` must not have been simplified yet.
  explicit StrayGauge(const WorkingMesh& mesh);

  /// `live` lists the mesh's present triangles. Lengths are those of the mesh.
  double Measure(std::span<const std::uint32_t> live, double at_least, const Threads& threads);

 private:
  /// A place on the full mesh.
  struct Landmark {
    Float3 position{};
    std::uint32_t point = 0;  ///< A point of the present mesh that should be close by.
  };

  double SquaredFromFullMesh(std::span<const std::uint32_t> indices, double enough, const Threads& threads);
  double SquaredFromLevel(std::span<const std::uint32_t> indices, double enough,
                          const Threads& threads) const;

  const WorkingMesh& mesh_;
  std::vector<std::uint32_t> full_indices_;
  TriangleTree full_tree_;
  std::vector<Landmark> landmarks_;
};

}  // namespace galley::mesh
