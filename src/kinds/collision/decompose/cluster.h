// What the two stages of a decomposition share. decompose.h explains them.
#pragma once

#include "galley/job.h"
#include "kinds/collision/decompose/air_field.h"

namespace galley::collision {

/// A part of the mesh that one hull goes around.
struct Cluster {
  std::vector<Vector> points;  ///< The vertices of a hull that is much finer than the final one.
  SurfaceAreas surface_areas;
  Misfit misfit;
};

/// Judges clusters by the hulls that they would end up with.
class Judge {
 public:
  Judge(const AirField& air, std::size_t most_vertices) : air_(air), most_vertices_(most_vertices) {}

  double Spacing() const { return air_.Spacing(); }

  /// Counts the air in the hull of the points, and what the limit on its vertices cuts off the mesh, of which
  /// the points have `area`.
  Misfit Measure(std::span<const Vector> points, double area, std::size_t samples) const {
    const Hull hull = ConvexHull(points, most_vertices_, Spacing() / 4);
    const Misfit air = air_.Measure(hull, samples);
    const double missed = std::max(hull.missed - Spacing(), 0.0);
    return {air.cost + area * missed * (missed + 2 * Spacing()) / 8, std::max(air.depth, missed)};
  }

  /// Returns true if more hulls would not fit noticeably better.
  bool IsCloseEnough(const Misfit& misfit) const { return misfit.depth <= Spacing() / 3; }

  /// Returns the points that a cluster keeps.
  std::vector<Vector> Outline(std::span<const Vector> points) const {
    const Hull hull = ConvexHull(points, 4 * most_vertices_ + 128, Spacing() / 100);
    // A flat hull has been thickened, and that must happen only once.
    return hull.was_flat || hull.vertices.empty() ? std::vector(points.begin(), points.end()) : hull.vertices;
  }

 private:
  const AirField& air_;
  std::size_t most_vertices_;
};

inline double AreaOf(const Cluster& cluster) {
  double sum = 0;
  for (const auto& [surface, area] : cluster.surface_areas) sum += area;
  return sum;
}

/// Cuts the mesh until every cluster is close enough, or there are `most` of them.
std::vector<Cluster> SplitIntoClusters(const TriangleMesh& mesh, const Judge& judge, std::size_t most,
                                       JobContext& context);

/// Joins clusters until there are no more than `most`, and then for as long as that loses nothing.
std::vector<Cluster> MergeClusters(std::vector<Cluster> clusters, const Judge& judge, std::size_t most,
                                   JobContext& context);

}  // namespace galley::collision
