// The cooked mesh. Little-endian, with everything aligned to 4.
//
//   Header, then from version 2 on Additions, and the tables and names that those point to
//   a block for each level of detail, coarsest first, with the tables and buffers that its Lod points to
//
// Buffers are in meshoptimizer's codecs: version 0 for vertices and morph deltas, and version 1 for indices.
#pragma once

#include <array>
#include <cstdint>

#include "formats/property_layout.h"
#include "formats/record_table.h"
#include "galley/mesh_view.h"

namespace galley::mesh_layout {

inline constexpr FormatTag kTag = {{'G', 'M', 'S', 'H'}, 2};

/// A mesh that has nothing for Additions is written in this version, so that its bytes stay as they were.
inline constexpr std::uint32_t kVersionWithoutAdditions = 1;

inline constexpr std::uint32_t kNone = 0xffffffff;
inline constexpr std::uint32_t kMaxStride = 256;
inline constexpr std::uint32_t kMaxMeshletVertices = 255;

/// Leaves out index 65535, which restarts a strip in some graphics APIs whether or not one asks.
inline constexpr std::uint32_t kMaxShortIndexVertices = 65535;

/// The offsets in a Lod count from its block.
template <Plain Record>
using Table = RecordTable<Record>;

using Blob = Table<std::uint8_t>;

struct Stream {
  std::uint32_t stride = 0;
  Blob coded;
};

struct Lod {
  Blob block;
  float error = 0;
  std::uint32_t vertex_count = 0;
  std::uint32_t index_count = 0;
  std::uint32_t meshlet_vertex_count = 0;
  std::uint32_t delta_count = 0;
  Table<Stream> streams;
  Table<MeshRange> ranges;
  Table<Meshlet> meshlets;
  Table<MorphRun> morph_runs;
  Blob coded_indices;
  Blob coded_deltas;
};

struct Part {
  Blob name;
  std::uint32_t parent = kNone;
  std::uint32_t joint = kNone;
  std::array<float, 3> pivot{};
  std::array<float, 9> axes{};
  Bounds bounds;
};

struct Slot {
  Blob name;
  Bounds bounds;
};

struct MorphTarget {
  Blob name;
  std::uint32_t part = 0;
  float weight = 0;
};

struct Header {
  FormatTag tag = kTag;
  std::uint32_t file_size = 0;
  Space space;
  Bounds bounds;
  std::uint32_t skeleton_slot = kNone;
  Table<VertexAttribute> attributes;
  Table<std::uint32_t> strides;
  Table<Lod> lods;  ///< Finest first.
  Table<Part> parts;
  Table<Slot> slots;
  Table<JointBinding> bindings;
  Table<MorphTarget> morph_targets;
};

/// The material that one slot has in a variant.
struct VariantMaterial {
  std::uint32_t material_slot = 0;
  std::uint32_t reference_slot = 0;
};

struct Variant {
  Blob name;
  Table<VariantMaterial> materials;  ///< Sorted by material slot. Any other slot keeps its own material.
};

/// What version 2 adds to the header.
struct Additions {
  property_layout::Table properties;
  Table<Variant> variants;
  Table<std::uint32_t> slots_without_colors;  ///< Sorted. See `MaterialSlot::ignores_colors`.
  std::uint32_t collision_slot = kNone;
};

static_assert(sizeof(Additions) == 28 && sizeof(Variant) == 16 && sizeof(VariantMaterial) == 8);
static_assert(sizeof(Header) == 100 && sizeof(VertexAttribute) == 40 && sizeof(Lod) == 76 &&
              sizeof(Part) == 88);
static_assert(sizeof(MeshRange) == 24 && sizeof(Meshlet) == 48 && sizeof(MorphDelta) == 40 &&
              sizeof(JointBinding) == 52);

/// The bytes that one value takes, or zero for a format that does not exist.
constexpr std::uint32_t SizeOf(VertexFormat format) {
  constexpr std::array<std::uint32_t, 15> kSizes = {8, 12, 16, 4, 8, 4, 4, 8, 4, 4, 8, 4, 4, 8, 4};
  return static_cast<std::size_t>(format) < kSizes.size() ? kSizes[static_cast<std::size_t>(format)] : 0;
}

/// `what` is a plural, such as "indices".
Error DamagedMesh(const std::string& what);

/// Returns empty tables for a file of version 1.
Additions AdditionsOf(ByteSpan head);

/// Checks the header and every table that is there. Returns the finest level that is.
Result<std::uint32_t> Check(const SlicedBytes& file);

/// Of a file that has passed Check: a slice for each level.
std::vector<SliceInfo> Slices(ByteSpan file);

}  // namespace galley::mesh_layout
