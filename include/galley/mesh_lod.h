// Reads one level of detail of a cooked mesh. Each level has its own vertex and index buffers, so it can be
// drawn when the others are not in memory.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// The run of the index buffer that holds the triangles of one part with one material. Every level of detail
/// has a range for the same pairs of part and material slot. Ranges are sorted by material slot, and follow
/// each other in the index buffer with no gaps.
struct MeshRange {
  std::uint32_t part = 0;
  std::uint32_t material_slot = 0;
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  std::uint32_t first_meshlet = 0;
  std::uint32_t meshlet_count = 0;
};

/// A small run of the index buffer, for a mesh shader or for culling. `center` and `radius` give its bounding
/// sphere. All of its triangles face away from a camera if `dot(center - camera, cone_axis) >= cone_cutoff *
/// length(center - camera) + radius`.
struct Meshlet {
  std::array<float, 3> center{};
  float radius = 0;
  std::array<float, 3> cone_axis{};
  float cone_cutoff = 1;
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  std::uint32_t first_vertex = 0;  ///< An index into the `vertices` that `MeshLod::DecodeMeshlets` fills.
  std::uint32_t vertex_count = 0;
};

/// The amounts that a morph target adds to one vertex at full weight.
struct MorphDelta {
  std::uint32_t vertex = 0;
  std::array<float, 3> position{};
  std::array<float, 3> normal{};
  std::array<float, 3> tangent{};
};

/// The deltas of one morph target, as a range of those that `MeshLod::DecodeMorphDeltas` fills.
struct MorphRun {
  std::uint32_t first_delta = 0;
  std::uint32_t delta_count = 0;
};

/// One level of detail, from `MeshView::Lod`. It points into the mesh's bytes, which must outlive it. It is
/// safe on any thread, and only a failure allocates.
///
/// The `Decode` methods decompress into buffers that the caller owns. They fail if a buffer is not exactly
/// the stated size, or if the compressed bytes are damaged. An index must be below the matching count, here
/// or in the MeshView, which is asserted unless galley is built with NDEBUG.
class MeshLod {
 public:
  /// Returns how far this level strays from level 0, in metres.
  float GetError() const;

  /// `DecodeVertices` fills `out` with one vertex stream, ready for use as a GPU vertex buffer. `out` must
  /// hold `VertexCount() * MeshView::Stride(stream)` bytes.
  std::uint32_t VertexCount() const;
  Status DecodeVertices(std::uint32_t stream, std::span<std::uint8_t> out) const;

  /// `DecodeIndices` fills `out` with a triangle list, and `out` must hold `IndexCount()` values. `IndexSize`
  /// returns the fewest bytes that hold an index, which is 2 or 4. If it is 4, decoding to 16 bits fails.
  std::uint32_t IndexCount() const;
  std::uint32_t IndexSize() const;
  Status DecodeIndices(std::span<std::uint16_t> out) const;
  Status DecodeIndices(std::span<std::uint32_t> out) const;

  std::uint32_t RangeCount() const;
  MeshRange Range(std::uint32_t index) const;

  std::uint32_t MeshletCount() const;
  Meshlet GetMeshlet(std::uint32_t index) const;

  /// `DecodeMeshlets` turns the decoded `indices` into the two tables that a mesh shader reads. It fills
  /// `vertices` with the vertex indices of each meshlet in turn, and that must hold `MeshletVertexCount()`
  /// values. It fills `corners` with one byte for each index, which counts from the meshlet's `first_vertex`.
  std::uint32_t MeshletVertexCount() const;
  Status DecodeMeshlets(std::span<const std::uint32_t> indices, std::span<std::uint32_t> vertices,
                        std::span<std::uint8_t> corners) const;

  /// `DecodeMorphDeltas` fills `out` with the deltas of all morph targets, and `out` must hold
  /// `MorphDeltaCount()` values. `MorphDeltasOf` says which of them belong to one target. A target has deltas
  /// only for the vertices that it moves.
  std::uint32_t MorphDeltaCount() const;
  Status DecodeMorphDeltas(std::span<MorphDelta> out) const;
  MorphRun MorphDeltasOf(std::uint32_t target) const;

 private:
  friend class MeshView;
  MeshLod(ByteSpan record, ByteSpan block) : record_(record), block_(block) {}

  ByteSpan record_;
  ByteSpan block_;
};

}  // namespace galley
