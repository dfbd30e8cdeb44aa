// One level of detail of a cooked mesh. Each has buffers of its own, so it is used without the others.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// The triangles of one part in one material. Every level has the same ranges, in order of material slot, and
/// they follow each other in the index buffer.
struct MeshRange {
  std::uint32_t part = 0;
  std::uint32_t material_slot = 0;
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  std::uint32_t first_meshlet = 0;
  std::uint32_t meshlet_count = 0;
};

/// A run of the index buffer, for a mesh shader or for culling. All its triangles face away from a camera if
/// `dot(center - camera, cone_axis) >= cone_cutoff * length(center - camera) + radius`.
struct Meshlet {
  std::array<float, 3> center{};
  float radius = 0;
  std::array<float, 3> cone_axis{};
  float cone_cutoff = 1;
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  std::uint32_t first_vertex = 0;  ///< Among those that `DecodeMeshlets` gives.
  std::uint32_t vertex_count = 0;
};

/// What a morph target at full weight adds to one vertex.
struct MorphDelta {
  std::uint32_t vertex = 0;
  std::array<float, 3> position{};
  std::array<float, 3> normal{};
  std::array<float, 3> tangent{};
};

struct MorphRun {
  std::uint32_t first_delta = 0;
  std::uint32_t delta_count = 0;
};

/// Lasts as long as the mesh's bytes. Each buffer that is passed in must be exactly as long as stated.
class MeshLod {
 public:
  /// How far it strays from level 0, in metres.
  float GetError() const;

  /// `out` holds `VertexCount() * Stride(stream)` bytes, and becomes a GPU vertex buffer.
  std::uint32_t VertexCount() const;
  Status DecodeVertices(std::uint32_t stream, std::span<std::uint8_t> out) const;

  /// A triangle list. `out` holds `IndexCount()` values of at least `IndexSize()` bytes, which is 2 or 4.
  std::uint32_t IndexCount() const;
  std::uint32_t IndexSize() const;
  Status DecodeIndices(std::span<std::uint16_t> out) const;
  Status DecodeIndices(std::span<std::uint32_t> out) const;

  std::uint32_t RangeCount() const;
  MeshRange Range(std::uint32_t index) const;

  std::uint32_t MeshletCount() const;
  Meshlet GetMeshlet(std::uint32_t index) const;

  /// For a mesh shader: turns the decoded indices into each meshlet's `vertices`, of which there are
  /// `MeshletVertexCount()`, and a byte in `corners` for each index, which counts from its meshlet's first
  /// vertex.
  std::uint32_t MeshletVertexCount() const;
  Status DecodeMeshlets(std::span<const std::uint32_t> indices, std::span<std::uint32_t> vertices,
                        std::span<std::uint8_t> corners) const;

  /// Those of every morph target, each in a run of its own with only the vertices that it moves.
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
