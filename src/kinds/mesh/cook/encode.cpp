#include "kinds/mesh/cook/encode.h"

#include <meshoptimizer.h>

#include <limits>
#include <mutex>

#include "base/try.h"
#include "formats/mesh_layout.h"

namespace galley::mesh {
namespace {

/// All surfaces in one vertex buffer and one index buffer.
struct Joined {
  ByteWriter vertices;
  std::vector<std::uint32_t> indices;
  std::vector<MeshRange> ranges;
};

Joined Join(std::span<const PackedSurface> surfaces, std::size_t stride) {
  Joined joined;
  for (const PackedSurface& surface : surfaces) {
    std::vector<MeshRange>& ranges = joined.ranges;
    if (ranges.empty() || ranges.back().part != surface.part ||
        ranges.back().material_slot != surface.material_slot) {
      ranges.push_back(
          {surface.part, surface.material_slot, static_cast<std::uint32_t>(joined.indices.size())});
    }
    ranges.back().index_count += static_cast<std::uint32_t>(surface.indices.size());
    const auto base = static_cast<std::uint32_t>(joined.vertices.Size() / stride);
    for (const std::uint32_t index : surface.indices) joined.indices.push_back(base + index);
    joined.vertices.Append(surface.vertices);
  }
  return joined;
}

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
  Bytes coded(meshopt_encodeVertexBufferBound(count, stride));
  coded.resize(meshopt_encodeVertexBuffer(coded.data(), coded.size(), vertices.data(), count, stride));
  return coded;
}

Bytes CodeIndices(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
  Bytes coded(meshopt_encodeIndexBufferBound(indices.size(), vertex_count));
  coded.resize(meshopt_encodeIndexBuffer(coded.data(), coded.size(), indices.data(), indices.size()));
  return coded;
}

template <typename Record>
mesh_layout::Table<Record> Append(ByteWriter& file, const std::vector<Record>& records) {
  file.AlignTo(alignof(Record));
  const auto offset = static_cast<std::uint32_t>(file.Size());
  file.Append(BytesOf(records));
  return {offset, static_cast<std::uint32_t>(records.size())};
}

mesh_layout::Blob AppendName(ByteWriter& file, const std::string& name) {
  return Append(file, Bytes(name.begin(), name.end()));
}

Bounds BoundsOf(const Extent<3>& extent, Float3 when_empty = {}) {
  return extent.IsEmpty() ? Bounds{when_empty, when_empty} : Bounds{extent.min, extent.max};
}

mesh_layout::Table<mesh_layout::Part> AppendParts(ByteWriter& file, std::span<const Part> parts,
                                                  std::span<const PackedSurface> surfaces) {
  std::vector<Extent<3>> extents(parts.size());
  for (const PackedSurface& surface : surfaces) extents[surface.part].Include(surface.extent);
  std::vector<mesh_layout::Part> records;
  for (const Part& part : parts) {
    records.push_back({AppendName(file, part.name), part.parent.value_or(mesh_layout::kNoParent), part.pivot,
                       part.axes, BoundsOf(extents[records.size()], part.pivot)});
  }
  return Append(file, records);
}

mesh_layout::Table<mesh_layout::Slot> AppendSlots(ByteWriter& file, std::span<const std::string> names,
                                                  std::span<const PackedSurface> surfaces) {
  std::vector<Extent<3>> extents(names.size());
  for (const PackedSurface& surface : surfaces) extents[surface.material_slot].Include(surface.extent);
  std::vector<mesh_layout::Slot> records;
  for (const std::string& name : names)
    records.push_back({AppendName(file, name), BoundsOf(extents[records.size()])});
  return Append(file, records);
}

}  // namespace

Result<Bytes> Encode(std::span<const PackedSurface> surfaces, const VertexLayout& layout,
                     std::span<const Part> parts, std::span<const std::string> material_slots) {
  PinCodecVersions();
  const Joined joined = Join(surfaces, layout.stride);
  Extent<3> extent;
  for (const PackedSurface& surface : surfaces) extent.Include(surface.extent);
  std::vector<VertexAttribute> attributes;
  for (const LaidOutAttribute& attribute : layout.attributes) attributes.push_back(attribute.stored);

  mesh_layout::Header header{
      .vertex_count = static_cast<std::uint32_t>(joined.vertices.Size() / layout.stride),
      .index_count = static_cast<std::uint32_t>(joined.indices.size()),
      .bounds = BoundsOf(extent)};
  ByteWriter file;
  file.Write(header);
  header.attributes = Append(file, attributes);
  header.ranges = Append(file, joined.ranges);
  header.lods =
      Append<MeshLod>(file, {{0, header.ranges.count, header.index_count / 3, header.vertex_count}});
  header.parts = AppendParts(file, parts, surfaces);
  header.slots = AppendSlots(file, material_slots, surfaces);
  header.coded_indices = Append(file, CodeIndices(joined.indices, header.vertex_count));
  const mesh_layout::Blob coded_vertices = Append(file, CodeVertices(joined.vertices.View(), layout.stride));
  header.streams = Append<mesh_layout::Stream>(file, {{layout.stride, coded_vertices}});
  if (file.Size() > std::numeric_limits<std::uint32_t>::max()) {
    return Unsupported("the cooked mesh would be larger than 4 GB", "export it as several models");
  }
  header.file_size = static_cast<std::uint32_t>(file.Size());
  file.Overwrite(0, header);
  GALLEY_TRY(mesh_layout::Check(file.View()));
  return file.Take();
}

}  // namespace galley::mesh
