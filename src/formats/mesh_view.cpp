#include "galley/mesh_view.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "base/try.h"
#include "formats/mesh_layout.h"

namespace galley {
namespace {

mesh_layout::Header MeshHeaderOf(ByteSpan file) {
  return LoadAt<mesh_layout::Header>(file, 0);
}

template <typename Index>
Status DecodeIndicesAs(ByteSpan file, std::span<Index> out) {
  const mesh_layout::Header header = MeshHeaderOf(file);
  if (out.size() != header.index_count) return Invalid("the buffer for a mesh's indices has the wrong size");
  const ByteSpan coded = header.coded_indices.In(file);
  if (meshopt_decodeIndexBuffer(out.data(), out.size(), sizeof(Index), coded.data(), coded.size()) != 0 ||
      *std::max_element(out.begin(), out.end()) >= header.vertex_count) {
    return Invalid("the mesh's indices are damaged", "cook it again");
  }
  return {};
}

}  // namespace

Result<MeshView> MeshView::Open(ByteSpan bytes) {
  GALLEY_TRY(mesh_layout::Check(bytes));
  return MeshView(bytes);
}

Bounds MeshView::GetBounds() const {
  return MeshHeaderOf(bytes_).bounds;
}

std::uint32_t MeshView::VertexCount() const {
  return MeshHeaderOf(bytes_).vertex_count;
}

std::uint32_t MeshView::StreamCount() const {
  return MeshHeaderOf(bytes_).streams.count;
}

std::uint32_t MeshView::Stride(std::uint32_t stream) const {
  return MeshHeaderOf(bytes_).streams.At(bytes_, stream).stride;
}

std::optional<VertexAttribute> MeshView::FindAttribute(VertexSemantic semantic) const {
  const auto attributes = MeshHeaderOf(bytes_).attributes;
  for (std::uint32_t i = 0; i < attributes.count; ++i) {
    const VertexAttribute attribute = attributes.At(bytes_, i);
    if (attribute.semantic == semantic) return attribute;
  }
  return std::nullopt;
}

Status MeshView::DecodeVertices(std::uint32_t stream, std::span<std::uint8_t> out) const {
  const mesh_layout::Stream record = MeshHeaderOf(bytes_).streams.At(bytes_, stream);
  if (out.size() != std::uint64_t{VertexCount()} * record.stride) {
    return Invalid("the buffer for a mesh's vertices has the wrong size");
  }
  const ByteSpan coded = record.coded.In(bytes_);
  if (meshopt_decodeVertexBuffer(out.data(), VertexCount(), record.stride, coded.data(), coded.size()) != 0) {
    return Invalid("the mesh's vertices are damaged", "cook it again");
  }
  return {};
}

std::uint32_t MeshView::IndexCount() const {
  return MeshHeaderOf(bytes_).index_count;
}

std::uint32_t MeshView::IndexSize() const {
  return VertexCount() <= mesh_layout::kMaxShortIndexVertices ? 2 : 4;
}

Status MeshView::DecodeIndices(std::span<std::uint16_t> out) const {
  if (IndexSize() != 2) return Invalid("the mesh has too many vertices for 16-bit indices");
  return DecodeIndicesAs(bytes_, out);
}

Status MeshView::DecodeIndices(std::span<std::uint32_t> out) const {
  return DecodeIndicesAs(bytes_, out);
}

std::uint32_t MeshView::LodCount() const {
  return MeshHeaderOf(bytes_).lods.count;
}

MeshLod MeshView::Lod(std::uint32_t index) const {
  return MeshHeaderOf(bytes_).lods.At(bytes_, index);
}

std::uint32_t MeshView::RangeCount() const {
  return MeshHeaderOf(bytes_).ranges.count;
}

MeshRange MeshView::Range(std::uint32_t index) const {
  return MeshHeaderOf(bytes_).ranges.At(bytes_, index);
}

std::uint32_t MeshView::PartCount() const {
  return MeshHeaderOf(bytes_).parts.count;
}

MeshPart MeshView::Part(std::uint32_t index) const {
  const mesh_layout::Part record = MeshHeaderOf(bytes_).parts.At(bytes_, index);
  MeshPart part{.name = AsText(record.name.In(bytes_)),
                .pivot = record.pivot,
                .axes = record.axes,
                .bounds = record.bounds};
  if (record.parent != mesh_layout::kNoParent) part.parent = record.parent;
  return part;
}

std::optional<std::uint32_t> MeshView::FindPart(std::string_view name) const {
  for (std::uint32_t i = 0; i < PartCount(); ++i) {
    if (Part(i).name == name) return i;
  }
  return std::nullopt;
}

std::uint32_t MeshView::SlotCount() const {
  return MeshHeaderOf(bytes_).slots.count;
}

MaterialSlot MeshView::Slot(std::uint32_t index) const {
  const mesh_layout::Slot record = MeshHeaderOf(bytes_).slots.At(bytes_, index);
  return {AsText(record.name.In(bytes_)), record.bounds};
}

}  // namespace galley
