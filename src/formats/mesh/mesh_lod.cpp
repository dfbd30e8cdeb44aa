#include "galley/mesh_lod.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "base/try.h"
#include "formats/mesh/mesh_layout.h"

namespace galley {
namespace {

mesh_layout::Lod LodIn(ByteSpan record) {
  return LoadAt<mesh_layout::Lod>(record, 0);
}

Error WrongSize(const std::string& what) {
  return Invalid("the buffer for a mesh's " + what + " has the wrong size");
}

template <typename Index>
Status DecodeIndicesAs(const mesh_layout::Lod& lod, ByteSpan block, std::span<Index> out) {
  if (out.size() != lod.index_count) return WrongSize("indices");
  const ByteSpan coded = lod.coded_indices.In(block);
  if (meshopt_decodeIndexBuffer(out.data(), out.size(), sizeof(Index), coded.data(), coded.size()) != 0 ||
      *std::max_element(out.begin(), out.end()) >= lod.vertex_count)
    return mesh_layout::DamagedMesh("indices");
  return {};
}

/// Numbers the vertices in order of first use. False unless there are exactly as many as `vertices` holds.
bool NumberVertices(std::span<const std::uint32_t> indices, std::span<std::uint32_t> vertices,
                    std::span<std::uint8_t> corners) {
  std::array<std::uint8_t, 512> table{};  // One more than each vertex's number, or zero.
  std::size_t count = 0;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    std::size_t at = indices[i] % table.size();
    while (table[at] != 0 && vertices[table[at] - 1U] != indices[i]) at = (at + 1) % table.size();
    if (table[at] == 0) {
      if (count == vertices.size()) return false;
      vertices[count++] = indices[i];
      table[at] = static_cast<std::uint8_t>(count);
    }
    corners[i] = static_cast<std::uint8_t>(table[at] - 1);
  }
  return count == vertices.size();
}

}  // namespace

float MeshLod::GetError() const {
  return LodIn(record_).error;
}

std::uint32_t MeshLod::VertexCount() const {
  return LodIn(record_).vertex_count;
}

Status MeshLod::DecodeVertices(std::uint32_t stream, std::span<std::uint8_t> out) const {
  const mesh_layout::Stream record = LodIn(record_).streams.At(block_, stream);
  if (out.size() != std::uint64_t{VertexCount()} * record.stride) return WrongSize("vertices");
  const ByteSpan coded = record.coded.In(block_);
  if (meshopt_decodeVertexBuffer(out.data(), VertexCount(), record.stride, coded.data(), coded.size()) != 0)
    return mesh_layout::DamagedMesh("vertices");
  return {};
}

std::uint32_t MeshLod::IndexCount() const {
  return LodIn(record_).index_count;
}

std::uint32_t MeshLod::IndexSize() const {
  return VertexCount() <= mesh_layout::kMaxShortIndexVertices ? 2 : 4;
}

Status MeshLod::DecodeIndices(std::span<std::uint16_t> out) const {
  if (IndexSize() != 2) return Invalid("the mesh has too many vertices for 16-bit indices");
  return DecodeIndicesAs(LodIn(record_), block_, out);
}

Status MeshLod::DecodeIndices(std::span<std::uint32_t> out) const {
  return DecodeIndicesAs(LodIn(record_), block_, out);
}

std::uint32_t MeshLod::RangeCount() const {
  return LodIn(record_).ranges.count;
}

MeshRange MeshLod::Range(std::uint32_t index) const {
  return LodIn(record_).ranges.At(block_, index);
}

std::uint32_t MeshLod::MeshletCount() const {
  return LodIn(record_).meshlets.count;
}

Meshlet MeshLod::GetMeshlet(std::uint32_t index) const {
  return LodIn(record_).meshlets.At(block_, index);
}

std::uint32_t MeshLod::MeshletVertexCount() const {
  return LodIn(record_).meshlet_vertex_count;
}

Status MeshLod::DecodeMeshlets(std::span<const std::uint32_t> indices, std::span<std::uint32_t> vertices,
                               std::span<std::uint8_t> corners) const {
  if (indices.size() != IndexCount() || corners.size() != IndexCount() ||
      vertices.size() != MeshletVertexCount())
    return WrongSize("meshlets");
  for (std::uint32_t i = 0; i < MeshletCount(); ++i) {
    const Meshlet meshlet = GetMeshlet(i);
    if (!InBounds(meshlet.first_index, meshlet.index_count, indices.size()) ||
        !InBounds(meshlet.first_vertex, meshlet.vertex_count, vertices.size()) ||
        meshlet.vertex_count > mesh_layout::kMaxMeshletVertices ||
        !NumberVertices(indices.subspan(meshlet.first_index, meshlet.index_count),
                        vertices.subspan(meshlet.first_vertex, meshlet.vertex_count),
                        corners.subspan(meshlet.first_index)))
      return mesh_layout::DamagedMesh("meshlets");
  }
  return {};
}

std::uint32_t MeshLod::MorphDeltaCount() const {
  return LodIn(record_).delta_count;
}

Status MeshLod::DecodeMorphDeltas(std::span<MorphDelta> out) const {
  const mesh_layout::Lod lod = LodIn(record_);
  if (out.size() != lod.delta_count) return WrongSize("morph deltas");
  if (out.empty()) return {};
  const ByteSpan coded = lod.coded_deltas.In(block_);
  if (meshopt_decodeVertexBuffer(out.data(), out.size(), sizeof(MorphDelta), coded.data(), coded.size()) !=
          0 ||
      std::ranges::max(out, {}, &MorphDelta::vertex).vertex >= lod.vertex_count)
    return mesh_layout::DamagedMesh("morph deltas");
  return {};
}

MorphRun MeshLod::MorphDeltasOf(std::uint32_t target) const {
  return LodIn(record_).morph_runs.At(block_, target);
}

}  // namespace galley
