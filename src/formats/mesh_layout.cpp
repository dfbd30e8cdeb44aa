#include "formats/mesh_layout.h"

#include <string>

#include "base/try.h"

namespace galley::mesh_layout {
namespace {

// The codecs pack no tighter than this, so a damaged count cannot make a caller allocate without bound.
constexpr std::uint64_t kMostVertexBytesPerByte = 64;
constexpr std::uint64_t kMostIndicesPerByte = 3;

bool TablesFit(ByteSpan file, const Header& header) {
  return header.attributes.FitsIn(file) && header.streams.FitsIn(file) && header.lods.FitsIn(file) &&
         header.ranges.FitsIn(file) && header.parts.FitsIn(file) && header.slots.FitsIn(file) &&
         header.coded_indices.FitsIn(file);
}

bool BuffersAreSound(ByteSpan file, const Header& header) {
  for (std::uint32_t i = 0; i < header.streams.count; ++i) {
    const Stream stream = header.streams.At(file, i);
    if (stream.stride == 0 || stream.stride % 4 != 0 || stream.stride > kMaxStride) return false;
    if (!stream.coded.FitsIn(file)) return false;
    const std::uint64_t decoded_size = std::uint64_t{header.vertex_count} * stream.stride;
    if (decoded_size > stream.coded.count * kMostVertexBytesPerByte) return false;
  }
  return header.vertex_count > 0 && header.index_count > 0 && header.index_count % 3 == 0 &&
         header.index_count <= header.coded_indices.count * kMostIndicesPerByte;
}

bool AttributesAreSound(ByteSpan file, const Header& header) {
  bool has_position = false;
  for (std::uint32_t i = 0; i < header.attributes.count; ++i) {
    const VertexAttribute attribute = header.attributes.At(file, i);
    const std::uint32_t size = SizeOf(attribute.format);
    if (attribute.semantic > VertexSemantic::kColor || size == 0) return false;
    if (attribute.stream >= header.streams.count) return false;
    if (!InBounds(attribute.offset, size, header.streams.At(file, attribute.stream).stride)) return false;
    has_position = has_position || attribute.semantic == VertexSemantic::kPosition;
  }
  return has_position;
}

bool RangesAreSound(ByteSpan file, const Header& header) {
  std::uint32_t next_index = 0;
  for (std::uint32_t i = 0; i < header.ranges.count; ++i) {
    const MeshRange range = header.ranges.At(file, i);
    if (range.part >= header.parts.count || range.material_slot >= header.slots.count) return false;
    if (range.first_index != next_index || range.index_count == 0 || range.index_count % 3 != 0) return false;
    if (!InBounds(range.first_index, range.index_count, header.index_count)) return false;
    next_index += range.index_count;
  }
  return next_index == header.index_count;
}

bool LodsAreSound(ByteSpan file, const Header& header) {
  for (std::uint32_t i = 0; i < header.lods.count; ++i) {
    const MeshLod lod = header.lods.At(file, i);
    if (lod.range_count == 0 || !InBounds(lod.first_range, lod.range_count, header.ranges.count))
      return false;
    const MeshRange first = header.ranges.At(file, lod.first_range);
    const MeshRange last = header.ranges.At(file, lod.first_range + lod.range_count - 1);
    if (lod.triangles != (last.first_index + last.index_count - first.first_index) / 3) return false;
    if (lod.vertices > header.vertex_count) return false;
  }
  return header.lods.count > 0;
}

bool NamesAreSound(ByteSpan file, const Header& header) {
  for (std::uint32_t i = 0; i < header.parts.count; ++i) {
    const Part part = header.parts.At(file, i);
    if (!part.name.FitsIn(file) || (part.parent != kNoParent && part.parent >= i)) return false;
  }
  for (std::uint32_t i = 0; i < header.slots.count; ++i) {
    if (!header.slots.At(file, i).name.FitsIn(file)) return false;
  }
  return true;
}

Error Damaged(const std::string& what) {
  return Invalid("the mesh's " + what + " are damaged", "cook it again");
}

}  // namespace

Status Check(ByteSpan file) {
  GALLEY_TRY(CheckFormatTag(file, kTag, sizeof(Header), "mesh"));
  const auto header = LoadAt<Header>(file, 0);
  if (file.size() < header.file_size) return Invalid("the mesh is cut short", "cook it again");
  if (file.size() != header.file_size || !TablesFit(file, header)) return Damaged("offsets");
  if (!BuffersAreSound(file, header)) return Damaged("buffers");
  if (!AttributesAreSound(file, header)) return Damaged("vertex attributes");
  if (!RangesAreSound(file, header)) return Damaged("index ranges");
  if (!LodsAreSound(file, header)) return Damaged("levels of detail");
  if (!NamesAreSound(file, header)) return Damaged("parts or material slots");
  return {};
}

}  // namespace galley::mesh_layout
