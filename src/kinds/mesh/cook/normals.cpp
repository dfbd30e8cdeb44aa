#include "kinds/mesh/cook/normals.h"

#include <algorithm>
#include <numeric>

#include "geometry/triangles.h"

namespace galley::mesh {
namespace {

Float3 UnitOrUp(Vector direction) {
  const Vector normal = Normalized(direction);
  return normal == Vector{} ? Float3{0, 1, 0} : Narrow(normal);
}

/// Gives each corner a vertex of its own, with the normal of its triangle.
void ShadeFlat(Surface& surface, const Threads& threads) {
  ForEachAttribute(surface, [&](auto& values) {
    if (values.empty()) return;
    std::remove_reference_t<decltype(values)> gathered(surface.indices.size());
    threads.ForItems(gathered.size(), [&](std::size_t i) { gathered[i] = values[surface.indices[i]]; });
    values = std::move(gathered);
  });
  std::iota(surface.indices.begin(), surface.indices.end(), 0U);
  surface.normals.resize(surface.positions.size());
  threads.ForItems(surface.indices.size() / 3, [&](std::size_t i) {
    std::fill_n(&surface.normals[3 * i], 3,
                UnitOrUp(NormalOf(TriangleAt(surface.positions, surface.indices, i))));
  });
}

void ReplaceZeroNormals(Surface& surface) {
  std::vector<Vector> sums(surface.positions.size());
  for (std::size_t i = 0; i < surface.indices.size() / 3; ++i) {
    const Vector face = NormalOf(TriangleAt(surface.positions, surface.indices, i));
    for (const std::uint32_t vertex : std::span(&surface.indices[3 * i], 3))
      sums[vertex] = sums[vertex] + face;
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (surface.normals[i] == Float3{}) surface.normals[i] = UnitOrUp(sums[i]);
  }
}

}  // namespace

void CompleteNormals(Surface& surface, const Threads& threads) {
  if (surface.normals.empty()) {
    surface.tangents.clear();
    ShadeFlat(surface, threads);
  } else if (std::ranges::find(surface.normals, Float3{}) != surface.normals.end()) {
    ReplaceZeroNormals(surface);
  }
}

}  // namespace galley::mesh
