#include "kinds/mesh/cook/encode_level.h"

#include <meshoptimizer.h>

#include <mutex>

namespace galley::mesh {
namespace {

/// The library's defaults change between releases, and it keeps them in globals.
void PinCodecVersions() {
  static std::once_flag once;
  std::call_once(once, [] {
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
  });
}

Bytes CodeVertices(ByteSpan vertices, std::size_t stride) {
  const std::size_t count = vertices.size() / stride;
  if (count == 0) return {};
  Bytes coded(meshopt_encodeVertexBufferBound(count, stride));
  coded.resize(meshopt_encodeVertexBuffer(coded.data(), coded.size(), vertices.data(), count, stride));
  return coded;
}

/// All surfaces in one index buffer.
void AppendTriangles(const CanonicalMesh& mesh, const Level& level, const VertexLayout& layout,
                     mesh_layout::Lod& lod, ByteWriter& block) {
  std::vector<std::uint32_t> indices;
  std::vector<MeshRange> ranges;
  std::vector<Meshlet> meshlets;
  indices.reserve(3 * level.TriangleCount());
  for (const PackedSurface& surface : level.surfaces) {
    const Surface& source = mesh.surfaces[surface.source];
    const MeshRange next{source.part, source.material_slot, lod.index_count, 0,
                         static_cast<std::uint32_t>(meshlets.size())};
    if (ranges.empty() || ranges.back().part != next.part ||
        ranges.back().material_slot != next.material_slot)
      ranges.push_back(next);
    ranges.back().index_count += static_cast<std::uint32_t>(surface.indices.size());
    ranges.back().meshlet_count += static_cast<std::uint32_t>(surface.meshlets.size());
    for (Meshlet meshlet : surface.meshlets) {
      meshlet.first_index += lod.index_count;
      meshlet.first_vertex =
          std::exchange(lod.meshlet_vertex_count, lod.meshlet_vertex_count + meshlet.vertex_count);
      meshlets.push_back(meshlet);
    }
    for (const std::uint32_t index : surface.indices) indices.push_back(lod.vertex_count + index);
    lod.index_count = static_cast<std::uint32_t>(indices.size());
    lod.vertex_count += static_cast<std::uint32_t>(surface.vertices.size() / layout.whole_size);
  }
  Bytes coded(meshopt_encodeIndexBufferBound(indices.size(), lod.vertex_count));
  coded.resize(meshopt_encodeIndexBuffer(coded.data(), coded.size(), indices.data(), indices.size()));
  lod.ranges = AppendTable(block, ranges);
  lod.meshlets = AppendTable(block, meshlets);
  lod.coded_indices = AppendTable(block, coded);
}

void AppendStreams(const Level& level, const VertexLayout& layout, mesh_layout::Lod& lod, ByteWriter& block) {
  std::vector<mesh_layout::Stream> streams;
  std::size_t place = 0;
  for (const std::uint32_t stride : layout.strides) {
    if (level.surfaces.size() == 1 && stride == layout.whole_size) {
      streams.push_back({stride, AppendTable(block, CodeVertices(level.surfaces[0].vertices, stride))});
      break;
    }
    Bytes vertices(std::size_t{lod.vertex_count} * stride);
    std::uint8_t* out = vertices.data();
    for (const PackedSurface& surface : level.surfaces) {
      for (std::size_t at = place; at < surface.vertices.size(); at += layout.whole_size)
        out = std::copy_n(&surface.vertices[at], stride, out);
    }
    streams.push_back({stride, AppendTable(block, CodeVertices(vertices, stride))});
    place += stride;
  }
  lod.streams = AppendTable(block, streams);
}

Float3 SnappedDelta(const std::vector<Float3>& deltas, std::uint32_t row, Grid grid) {
  if (deltas.empty()) return {};
  return {grid.Snap(deltas[row][0]), grid.Snap(deltas[row][1]), grid.Snap(deltas[row][2])};
}

void AppendMorphs(const CanonicalMesh& mesh, const Level& level, const VertexLayout& layout,
                  mesh_layout::Lod& lod, ByteWriter& block) {
  std::vector<std::vector<MorphDelta>> by_target(mesh.morph_targets.size());
  std::uint32_t base = 0;
  for (const PackedSurface& surface : level.surfaces) {
    const auto count = static_cast<std::uint32_t>(surface.positions.size());
    for (const MorphDeltas& morph : mesh.surfaces[surface.source].morphs) {
      for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        const std::uint32_t row = MorphRowOf(surface, layout, vertex);
        const MorphDelta delta{base + vertex, SnappedDelta(morph.positions, row, layout.morph_positions),
                               SnappedDelta(morph.normals, row, layout.morph_directions),
                               SnappedDelta(morph.tangents, row, layout.morph_directions)};
        if (delta.position != Float3{} || delta.normal != Float3{} || delta.tangent != Float3{})
          by_target[morph.target].push_back(delta);
      }
    }
    base += count;
  }
  std::vector<MorphRun> runs;
  ByteWriter deltas;
  for (const std::vector<MorphDelta>& run : by_target) {
    runs.push_back({lod.delta_count, static_cast<std::uint32_t>(run.size())});
    lod.delta_count += runs.back().delta_count;
    deltas.Append(BytesOf(run));
  }
  lod.morph_runs = AppendTable(block, runs);
  lod.coded_deltas = AppendTable(block, CodeVertices(deltas.View(), sizeof(MorphDelta)));
}

}  // namespace

mesh_layout::Lod EncodeLevel(const CanonicalMesh& mesh, const Level& level, const VertexLayout& layout,
                             ByteWriter& block) {
  PinCodecVersions();
  mesh_layout::Lod lod{.error = level.error};
  AppendTriangles(mesh, level, layout, lod, block);
  AppendStreams(level, layout, lod, block);
  AppendMorphs(mesh, level, layout, lod, block);
  return lod;
}

}  // namespace galley::mesh
