#include "kinds/mesh/cook/corner_fans.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

#include "base/disjoint_sets.h"

namespace galley::mesh {
namespace {

/// A number for each corner, equal where position, normal and UV are, and below the number of vertices.
std::vector<std::uint32_t> PointsOfCorners(const Surface& surface, const std::vector<Float2>& uvs) {
  const std::array<meshopt_Stream, 3> streams = {{{surface.positions.data(), sizeof(Float3), sizeof(Float3)},
                                                  {surface.normals.data(), sizeof(Float3), sizeof(Float3)},
                                                  {uvs.data(), sizeof(Float2), sizeof(Float2)}}};
  std::vector<std::uint32_t> remap(surface.positions.size());
  meshopt_generateVertexRemapMulti(remap.data(), surface.indices.data(), surface.indices.size(), remap.size(),
                                   streams.data(), streams.size());
  std::vector<std::uint32_t> points = surface.indices;
  for (std::uint32_t& point : points) point = remap[point];
  return points;
}

/// Joins corners at one point. Two share an edge when one's next point is the other's previous.
void JoinAround(std::span<std::uint32_t> corners, std::span<const std::uint32_t> points,
                std::span<const UvHandedness> triangles, DisjointSets& sets) {
  const auto handedness = [&](std::uint32_t corner) { return triangles[corner / 3]; };
  const auto incoming = [&](std::uint32_t corner) {
    return std::pair(handedness(corner), points[PreviousCorner(corner)]);
  };
  // Sorting keeps the tip of a cone with many sides from taking quadratic time.
  std::ranges::sort(corners, {}, [&](std::uint32_t corner) { return std::pair(incoming(corner), corner); });
  for (const std::uint32_t corner : corners) {
    if (handedness(corner) == UvHandedness::kNone) {
      sets.Join(corner, corners.back());
      continue;
    }
    const std::pair outgoing(handedness(corner), points[NextCorner(corner)]);
    const auto neighbour = std::ranges::lower_bound(corners, outgoing, {}, incoming);
    if (neighbour != corners.end() && incoming(*neighbour) == outgoing) sets.Join(corner, *neighbour);
  }
}

}  // namespace

CornerFans FindFans(const Surface& surface, const std::vector<Float2>& uvs,
                    std::span<const UvHandedness> triangles) {
  const std::vector<std::uint32_t> points = PointsOfCorners(surface, uvs);
  const auto corner_count = static_cast<std::uint32_t>(points.size());

  std::vector<std::uint32_t> starts(surface.positions.size() + 1);
  for (const std::uint32_t point : points) ++starts[point];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> by_point(corner_count);
  for (std::uint32_t corner = corner_count; corner-- > 0;) by_point[--starts[points[corner]]] = corner;

  DisjointSets sets(corner_count);
  for (std::size_t point = 0; point + 1 < starts.size(); ++point) {
    const std::uint32_t count = starts[point + 1] - starts[point];
    if (count > 1) JoinAround(std::span(by_point).subspan(starts[point], count), points, triangles, sets);
  }

  CornerFans fans{.of_corner = std::move(by_point)};
  for (std::uint32_t corner = 0; corner < corner_count; ++corner) {
    const std::uint32_t lowest = sets.Find(corner);
    fans.of_corner[corner] = lowest == corner ? fans.count++ : fans.of_corner[lowest];
  }
  return fans;
}

}  // namespace galley::mesh
