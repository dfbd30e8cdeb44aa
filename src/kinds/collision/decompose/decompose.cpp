#include "kinds/collision/decompose/decompose.h"

#include "kinds/collision/decompose/cluster.h"

namespace galley::collision {

std::vector<SurfacedHull> Decompose(const TriangleMesh& mesh, std::size_t most_hulls,
                                    std::size_t most_vertices, JobContext& context) {
  // More hulls can follow finer detail.
  const AirField air(mesh, std::clamp<std::size_t>(most_hulls * 16'000, 128'000, 2'000'000));
  const Judge judge(air, most_vertices);
  std::vector<Cluster> clusters =
      SplitIntoClusters(mesh, judge, most_hulls == 1 ? 1 : 3 * most_hulls, context);
  clusters = MergeClusters(std::move(clusters), judge, most_hulls, context);
  if (context.IsCancelled()) return {};
  std::vector<SurfacedHull> hulls(clusters.size());
  context.ParallelFor(hulls.size(), [&](std::size_t i) {
    hulls[i] = {TidyHull(clusters[i].points, most_vertices), LargestSurface(clusters[i].surface_areas)};
  });
  std::erase_if(hulls, [](const SurfacedHull& each) { return each.hull.faces.empty(); });
  return hulls;
}

}  // namespace galley::collision
