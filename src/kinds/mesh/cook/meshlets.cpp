#include "kinds/mesh/cook/meshlets.h"

#include <meshoptimizer.h>

#include "geometry/triangles.h"
#include "kinds/mesh/cook/grouping.h"
#include "kinds/mesh/cook/meshlet_growth.h"

namespace galley::mesh {
namespace {

/// How much a narrow cone counts against a small sphere.
constexpr float kConeWeight = 0.25F;

/// A surface is divided into runs of this many indices, which are worked on side by side.
constexpr std::size_t kIndicesAtOnce = std::size_t{3} * 16384;

void OrderForVertexCache(std::span<std::uint32_t> indices, std::size_t vertex_count) {
  // The order for strips suits a GPU's cache nearly as well as the plain one, and its buffers code smaller.
  meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(), vertex_count);
}

/// meshoptimizer's builder weighs each triangle's place and facing. It makes narrower cones than
/// `GrowMeshlets`, in several times as long.
std::vector<MeshletSize> FitMeshlets(std::span<std::uint32_t> indices, std::span<const Float3> positions,
                                     const MeshletSettings& settings) {
  const std::size_t most_triangles = settings.triangles / 4 * 4;
  std::vector<meshopt_Meshlet> built(
      meshopt_buildMeshletsBound(indices.size(), settings.vertices, most_triangles));
  std::vector<std::uint32_t> vertices(built.size() * settings.vertices);
  Bytes corners(built.size() * most_triangles * 3);
  built.resize(meshopt_buildMeshlets(built.data(), vertices.data(), corners.data(), indices.data(),
                                     indices.size(), positions.front().data(), positions.size(),
                                     sizeof(Float3), settings.vertices, most_triangles, kConeWeight));
  std::vector<MeshletSize> sizes;
  sizes.reserve(built.size());
  std::size_t next = 0;
  for (const meshopt_Meshlet& each : built) {
    sizes.push_back({each.triangle_count * 3, each.vertex_count});
    for (std::size_t i = 0; i < sizes.back().indices; ++i)
      indices[next++] = vertices[each.vertex_offset + corners[each.triangle_offset + i]];
  }
  return sizes;
}

std::vector<Meshlet> OrderRun(PackedSurface& surface, std::size_t first, std::size_t end, LevelSize size,
                              const MeshletSettings& settings) {
  const std::span<std::uint32_t> run = std::span(surface.indices).subspan(first, end - first);
  const std::vector<std::uint32_t> used = NumberByFirstUse(run, surface.positions.size());
  std::vector<Meshlet> meshlets;
  if (settings.is_enabled) {
    std::vector<Float3> positions(used.size());
    for (std::size_t i = 0; i < used.size(); ++i) positions[i] = surface.positions[used[i]];
    std::size_t next = 0;
    for (const MeshletSize& each : size == LevelSize::kLarge ? GrowMeshlets(run, used.size(), settings)
                                                             : FitMeshlets(run, positions, settings)) {
      Meshlet& meshlet = meshlets.emplace_back(DescribeMeshlet(run.subspan(next, each.indices), positions));
      meshlet.first_index = static_cast<std::uint32_t>(first + next);
      meshlet.vertex_count = each.vertices;
      next += each.indices;
    }
  } else {
    OrderForVertexCache(run, used.size());
  }
  for (std::uint32_t& index : run) index = used[index];
  return meshlets;
}

void FitSphere(std::span<const std::uint32_t> indices, std::span<const Float3> positions, Meshlet& meshlet) {
  Box box;
  for (const std::uint32_t index : indices) box.Include(positions[index]);
  meshlet.center = Narrow((Widen(box.min) + Widen(box.max)) * 0.5);
  double squared = 0;
  for (const std::uint32_t index : indices) {
    const Vector offset = Widen(positions[index]) - Widen(meshlet.center);
    squared = std::max(squared, Dot(offset, offset));
  }
  meshlet.radius = static_cast<float>(std::min(std::sqrt(squared) * (1 + 0x1p-22), 1e38));
}

/// Leaves the cone that culls nothing where the triangles face too many ways.
void FitCone(std::span<const std::uint32_t> indices, std::span<const Float3> positions, Meshlet& meshlet) {
  constexpr double kLeastUsefulCosine = 0.1;
  std::vector<Float3> normals;
  normals.reserve(indices.size() / 3);
  Box box;
  for (std::size_t i = 0; i < indices.size() / 3; ++i) {
    const Vector normal = Normalized(NormalOf(TriangleAt(positions, indices, i)));
    if (normal != Vector{}) box.Include(normals.emplace_back(Narrow(normal)));
  }
  if (normals.empty()) return;
  const Float3 axis = Narrow(Normalized(Widen(box.min) + Widen(box.max)));
  double cosine = 1;
  for (const Float3& normal : normals) cosine = std::min(cosine, Dot(Widen(normal), Widen(axis)));
  if (cosine <= kLeastUsefulCosine) return;
  meshlet.cone_axis = axis;
  meshlet.cone_cutoff = static_cast<float>(std::sqrt(1 - cosine * cosine));
}

}  // namespace

Meshlet DescribeMeshlet(std::span<const std::uint32_t> indices, std::span<const Float3> positions) {
  Meshlet meshlet{.index_count = static_cast<std::uint32_t>(indices.size())};
  FitSphere(indices, positions, meshlet);
  FitCone(indices, positions, meshlet);
  return meshlet;
}

void OrderTriangles(PackedSurface& surface, LevelSize size, const MeshletSettings& settings,
                    const Threads& threads) {
  // The runs must each lie close together. In a large level they already do.
  if (size == LevelSize::kSmall) OrderForVertexCache(surface.indices, surface.positions.size());
  if (size == LevelSize::kSmall && !settings.is_enabled) return;
  std::vector<std::vector<Meshlet>> runs(surface.indices.size() / kIndicesAtOnce + 1);
  threads.ForRuns(surface.indices.size(), kIndicesAtOnce, [&](std::size_t first, std::size_t end) {
    runs[first / kIndicesAtOnce] = OrderRun(surface, first, end, size, settings);
  });
  for (const std::vector<Meshlet>& run : runs)
    surface.meshlets.insert(surface.meshlets.end(), run.begin(), run.end());
}

}  // namespace galley::mesh
