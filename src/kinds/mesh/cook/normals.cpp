#include "kinds/mesh/cook/normals.h"

#include <algorithm>
#include <numeric>

namespace galley::mesh {
namespace {

void GiveEachCornerAVertex(Surface& surface) {
  GatherVertices(surface, surface.indices);
  std::iota(surface.indices.begin(), surface.indices.end(), 0U);
}

void ReplaceZeroNormals(Surface& surface) {
  std::vector<Vector> sums(surface.positions.size());
  for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
    const std::span corners(&surface.indices[i], 3);
    const Vector origin = Widen(surface.positions[corners[0]]);
    const Vector face =
        Cross(Widen(surface.positions[corners[1]]) - origin, Widen(surface.positions[corners[2]]) - origin);
    for (const std::uint32_t vertex : corners) sums[vertex] = sums[vertex] + face;
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (surface.normals[i] != Float3{}) continue;
    const Vector normal = Normalized(sums[i]);
    surface.normals[i] = normal == Vector{} ? Float3{0, 1, 0} : Narrow(normal);
  }
}

}  // namespace

void CompleteNormals(Surface& surface) {
  if (surface.normals.empty()) {
    surface.tangents.clear();
    GiveEachCornerAVertex(surface);
    surface.normals.resize(surface.positions.size());
  }
  if (std::ranges::find(surface.normals, Float3{}) != surface.normals.end()) ReplaceZeroNormals(surface);
}

}  // namespace galley::mesh
