// The cooked mesh: a header, then tables, names and meshoptimizer-coded buffers that it finds by offset.
// A later version adds a table by growing the header, and leaves these records as they are.
#pragma once

#include <array>
#include <cstdint>

#include "base/byte_io.h"
#include "formats/format_tag.h"
#include "galley/mesh_view.h"

namespace galley::mesh_layout {

inline constexpr FormatTag kTag = {{'G', 'M', 'S', 'H'}, 1};
inline constexpr std::uint32_t kNoParent = 0xffffffff;
inline constexpr std::uint32_t kMaxStride = 256;

/// Leaves out index 65535, which restarts a strip in some graphics APIs whether or not one asks.
inline constexpr std::uint32_t kMaxShortIndexVertices = 65535;

/// `count` records at `offset` from the start of the file.
template <Plain Record>
struct Table {
  std::uint32_t offset = 0;
  std::uint32_t count = 0;

  bool FitsIn(ByteSpan file) const {
    return InBounds(offset, std::uint64_t{count} * sizeof(Record), file.size());
  }
  Record At(ByteSpan file, std::uint32_t index) const {
    return LoadAt<Record>(file, offset + std::size_t{index} * sizeof(Record));
  }
  ByteSpan In(ByteSpan file) const { return file.subspan(offset, std::size_t{count} * sizeof(Record)); }
};

using Blob = Table<std::uint8_t>;

struct Stream {
  std::uint32_t stride = 0;
  Blob coded;
};

struct Part {
  Blob name;
  std::uint32_t parent = kNoParent;
  std::array<float, 3> pivot{};
  std::array<float, 9> axes{};
  Bounds bounds;
};

struct Slot {
  Blob name;
  Bounds bounds;
};

struct Header {
  FormatTag tag = kTag;
  std::uint32_t file_size = 0;
  std::uint32_t vertex_count = 0;
  std::uint32_t index_count = 0;
  Bounds bounds;
  Table<VertexAttribute> attributes;
  Table<Stream> streams;
  Table<MeshLod> lods;
  Table<MeshRange> ranges;
  Table<Part> parts;
  Table<Slot> slots;
  Blob coded_indices;
};

static_assert(sizeof(Header) == 100 && sizeof(VertexAttribute) == 36 && sizeof(Stream) == 12);
static_assert(sizeof(MeshLod) == 20 && sizeof(MeshRange) == 16 && sizeof(Part) == 84 && sizeof(Slot) == 32);

/// The bytes that one value takes, or zero for a format that does not exist.
constexpr std::uint32_t SizeOf(VertexFormat format) {
  switch (format) {
    case VertexFormat::kUint16x2:
    case VertexFormat::kUnorm8x4:
    case VertexFormat::kSnorm8x4:
      return 4;
    case VertexFormat::kFloat32x2:
    case VertexFormat::kUint16x4:
    case VertexFormat::kUnorm16x4:
    case VertexFormat::kSnorm16x4:
      return 8;
    case VertexFormat::kFloat32x3:
      return 12;
    case VertexFormat::kFloat32x4:
      return 16;
  }
  return 0;
}

/// Checks the header and every table against the file and each other.
Status Check(ByteSpan file);

}  // namespace galley::mesh_layout
