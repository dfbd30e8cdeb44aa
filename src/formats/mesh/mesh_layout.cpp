#include "formats/mesh/mesh_layout.h"

#include <string>

#include "base/try.h"

namespace galley::mesh_layout {
namespace {

// The codecs pack no tighter than this, so a damaged count cannot make a caller allocate without bound.
constexpr std::uint64_t kMostVertexBytesPerByte = 64;
constexpr std::uint64_t kMostIndicesPerByte = 3;

bool TablesFit(ByteSpan head, const Header& header) {
  return header.attributes.FitsIn(head) && header.strides.FitsIn(head) && header.lods.FitsIn(head) &&
         header.parts.FitsIn(head) && header.slots.FitsIn(head) && header.bindings.FitsIn(head) &&
         header.morph_targets.FitsIn(head) && header.lods.count > 0 && header.lods.count <= kMaxSlices;
}

bool AttributesAreValid(ByteSpan head, const Header& header) {
  bool has_position = false;
  for (std::uint32_t i = 0; i < header.attributes.count; ++i) {
    const VertexAttribute attribute = header.attributes.At(head, i);
    const std::uint32_t size = SizeOf(attribute.format);
    if (attribute.semantic > VertexSemantic::kWeights1 || size == 0) return false;
    if (attribute.encoding > VertexEncoding::kOctahedral || attribute.stream >= header.strides.count)
      return false;
    if (!InBounds(attribute.offset, size, header.strides.At(head, attribute.stream))) return false;
    has_position = has_position || attribute.semantic == VertexSemantic::kPosition;
  }
  return has_position && header.space.IsValid();
}

bool NamesAreValid(ByteSpan head, const Header& header) {
  for (std::uint32_t i = 0; i < header.parts.count; ++i) {
    const Part part = header.parts.At(head, i);
    if (!part.name.FitsIn(head) || (part.parent != kNone && part.parent >= i)) return false;
  }
  for (std::uint32_t i = 0; i < header.slots.count; ++i) {
    if (!header.slots.At(head, i).name.FitsIn(head)) return false;
  }
  for (std::uint32_t i = 0; i < header.morph_targets.count; ++i) {
    const MorphTarget target = header.morph_targets.At(head, i);
    if (!target.name.FitsIn(head) || target.part >= header.parts.count) return false;
  }
  return true;
}

bool AdditionsAreValid(ByteSpan head, const Header& header) {
  if (header.tag.version == kVersionWithoutAdditions) return true;
  if (head.size() < sizeof(Header) + sizeof(Additions)) return false;
  const Additions additions = AdditionsOf(head);
  return property_layout::IsValid(head, additions.properties, header.parts.count) &&
         additions.slots_without_colors.FitsIn(head) &&
         additions.variants.AllAre(head, [&](const Variant& variant) {
           return variant.name.FitsIn(head) && variant.materials.FitsIn(head);
         });
}

bool CanHold(ByteSpan block, const Blob& coded, std::uint64_t count, std::uint32_t stride) {
  return coded.FitsIn(block) && count * stride <= coded.count * kMostVertexBytesPerByte;
}

bool BuffersAreValid(ByteSpan head, const Header& header, ByteSpan block, const Lod& lod) {
  if (!lod.streams.FitsIn(block) || lod.streams.count != header.strides.count) return false;
  for (std::uint32_t i = 0; i < lod.streams.count; ++i) {
    const Stream stream = lod.streams.At(block, i);
    if (stream.stride == 0 || stream.stride % 4 != 0 || stream.stride > kMaxStride) return false;
    if (stream.stride != header.strides.At(head, i) ||
        !CanHold(block, stream.coded, lod.vertex_count, stream.stride))
      return false;
  }
  return lod.vertex_count > 0 && lod.index_count > 0 && lod.coded_indices.FitsIn(block) &&
         lod.index_count <= lod.coded_indices.count * kMostIndicesPerByte && lod.meshlets.FitsIn(block) &&
         lod.meshlet_vertex_count <= lod.index_count &&
         CanHold(block, lod.coded_deltas, lod.delta_count, sizeof(MorphDelta));
}

bool RunsAreValid(const Header& header, ByteSpan block, const Lod& lod) {
  if (!lod.ranges.FitsIn(block) || !lod.morph_runs.FitsIn(block)) return false;
  std::uint32_t next_index = 0;
  for (std::uint32_t i = 0; i < lod.ranges.count; ++i) {
    const MeshRange range = lod.ranges.At(block, i);
    if (range.part >= header.parts.count || range.material_slot >= header.slots.count) return false;
    if (range.first_index != next_index || range.index_count == 0 || range.index_count % 3 != 0) return false;
    if (!InBounds(range.first_index, range.index_count, lod.index_count)) return false;
    if (!InBounds(range.first_meshlet, range.meshlet_count, lod.meshlets.count)) return false;
    next_index += range.index_count;
  }
  for (std::uint32_t i = 0; i < lod.morph_runs.count; ++i) {
    const MorphRun run = lod.morph_runs.At(block, i);
    if (!InBounds(run.first_delta, run.delta_count, lod.delta_count)) return false;
  }
  return next_index == lod.index_count && lod.morph_runs.count == header.morph_targets.count;
}

}  // namespace

Error DamagedMesh(const std::string& what) {
  return Invalid("the mesh's " + what + " are damaged", "cook it again");
}

Additions AdditionsOf(ByteSpan head) {
  if (LoadAt<FormatTag>(head, 0).version == kVersionWithoutAdditions) return {};
  return LoadAt<Additions>(head, sizeof(Header));
}

Result<std::uint32_t> Check(const SlicedBytes& file) {
  const ByteSpan head = file.Head();
  GALLEY_TRY(CheckFormatTag(head, kTag, sizeof(Header), "mesh"));
  const auto header = LoadAt<Header>(head, 0);
  if (file.FullSize().bytes < header.file_size) return Invalid("the mesh is cut short", "cook it again");
  if (file.FullSize().bytes != header.file_size || !TablesFit(head, header)) return DamagedMesh("offsets");
  if (!AttributesAreValid(head, header)) return DamagedMesh("vertex attributes");
  if (!NamesAreValid(head, header)) return DamagedMesh("parts, material slots or morph targets");
  if (!AdditionsAreValid(head, header)) return DamagedMesh("properties or material variants");

  std::uint32_t first = header.lods.count;
  for (; first > 0; --first) {
    const Lod lod = header.lods.At(head, first - 1);
    if (lod.block.count == 0 || !InBounds(lod.block.offset, lod.block.count, header.file_size))
      return DamagedMesh("levels of detail");
    const ByteSpan block = file.At(lod.block.offset, lod.block.count);
    if (block.empty()) break;
    if (!BuffersAreValid(head, header, block, lod)) return DamagedMesh("buffers");
    if (!RunsAreValid(header, block, lod)) return DamagedMesh("index ranges");
  }
  if (first == header.lods.count) return DamagedMesh("levels of detail");
  return first;
}

std::vector<SliceInfo> Slices(ByteSpan file) {
  const Table<Lod> lods = LoadAt<Header>(file, 0).lods;
  std::vector<SliceInfo> slices;
  for (std::uint32_t level = lods.count; level-- > 0;) {
    const Lod lod = lods.At(file, level);
    slices.push_back({{std::uint64_t{lod.block.offset} + lod.block.count}, lod.index_count / 3, lod.error});
  }
  return slices;
}

}  // namespace galley::mesh_layout
