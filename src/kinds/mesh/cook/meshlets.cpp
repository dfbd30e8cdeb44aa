#include "kinds/mesh/cook/meshlets.h"

#include <meshoptimizer.h>

#include "kinds/mesh/renumber.h"

namespace galley::mesh {
namespace {

/// How much a narrow cone counts against a small sphere.
constexpr float kConeWeight = 0.25F;

/// The builder's time grows faster than its input, so it gets a run of triangles at a time. They are
/// neighbours, being in order for the vertex cache.
constexpr std::size_t kIndicesAtOnce = std::size_t{3} * 32768;

Meshlet Describe(std::span<const std::uint32_t> indices, std::span<const Float3> positions) {
  const meshopt_Bounds bounds = meshopt_computeClusterBounds(
      indices.data(), indices.size(), positions.front().data(), positions.size(), sizeof(Float3));
  Meshlet meshlet{.center = std::to_array(bounds.center),
                  .cone_axis = std::to_array(bounds.cone_axis),
                  .cone_cutoff = bounds.cone_cutoff,
                  .index_count = static_cast<std::uint32_t>(indices.size())};
  // The library leaves out triangles of no area, and may then have none to go by.
  if (bounds.radius == 0)
    meshlet = {.center = positions[indices.front()], .index_count = meshlet.index_count};
  double radius = 0;
  for (const std::uint32_t index : indices)
    radius = std::max(radius, Length(Widen(positions[index]) - Widen(meshlet.center)));
  meshlet.radius = static_cast<float>(std::min(radius * (1 + 0x1p-22), 1e38));
  return meshlet;
}

void AddMeshlets(PackedSurface& surface, std::size_t first, std::size_t count,
                 std::span<const Float3> all_positions, const MeshletSettings& settings) {
  const std::span<std::uint32_t> run = std::span(surface.indices).subspan(first, count);
  std::vector<std::uint32_t> indices(run.begin(), run.end());
  const std::vector<std::uint32_t> used = RenumberVertices(indices);
  std::vector<Float3> positions(used.size());
  for (std::size_t i = 0; i < used.size(); ++i) positions[i] = all_positions[used[i]];

  const std::size_t most_triangles = settings.triangles / 4 * 4;
  std::vector<meshopt_Meshlet> built(meshopt_buildMeshletsBound(count, settings.vertices, most_triangles));
  std::vector<std::uint32_t> vertices(built.size() * settings.vertices);
  Bytes corners(built.size() * most_triangles * 3);
  built.resize(meshopt_buildMeshlets(built.data(), vertices.data(), corners.data(), indices.data(), count,
                                     positions.front().data(), positions.size(), sizeof(Float3),
                                     settings.vertices, most_triangles, kConeWeight));
  std::size_t next = 0;
  for (const meshopt_Meshlet& each : built) {
    const std::span<std::uint32_t> out = run.subspan(next, each.triangle_count * 3);
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = used[vertices[each.vertex_offset + corners[each.triangle_offset + i]]];
    Meshlet& meshlet = surface.meshlets.emplace_back(Describe(out, all_positions));
    meshlet.first_index = static_cast<std::uint32_t>(first + next);
    meshlet.vertex_count = each.vertex_count;
    next += out.size();
  }
}

}  // namespace

void BuildMeshlets(PackedSurface& surface, const VertexLayout& layout, const MeshletSettings& settings) {
  const std::vector<Float3> positions = PositionsOf(surface, layout);
  for (std::size_t first = 0; first < surface.indices.size(); first += kIndicesAtOnce)
    AddMeshlets(surface, first, std::min(kIndicesAtOnce, surface.indices.size() - first), positions,
                settings);
  std::vector<Meshlet> meshlets = std::move(surface.meshlets);
  surface = KeepUsed(std::move(surface.indices), surface.vertices, layout);
  surface.meshlets = std::move(meshlets);
}

}  // namespace galley::mesh
