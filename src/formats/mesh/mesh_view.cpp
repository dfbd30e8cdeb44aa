#include "galley/mesh_view.h"

#include <algorithm>
#include <cassert>

#include "base/try.h"
#include "formats/mesh/mesh_layout.h"

namespace galley {
namespace {

mesh_layout::Header MeshHeaderOf(const SlicedBytes& file) {
  return LoadAt<mesh_layout::Header>(file.Head(), 0);
}

std::optional<std::uint32_t> UnlessNone(std::uint32_t index) {
  return index == mesh_layout::kNone ? std::nullopt : std::optional(index);
}

}  // namespace

Result<MeshView> MeshView::Open(const SlicedBytes& sliced) {
  GALLEY_ASSIGN(const std::uint32_t first_lod, mesh_layout::Check(sliced));
  return MeshView(sliced, first_lod);
}

Space MeshView::GetSpace() const {
  return MeshHeaderOf(bytes_).space;
}

Bounds MeshView::GetBounds() const {
  return MeshHeaderOf(bytes_).bounds;
}

std::uint32_t MeshView::StreamCount() const {
  return MeshHeaderOf(bytes_).strides.count;
}

std::uint32_t MeshView::Stride(std::uint32_t stream) const {
  return MeshHeaderOf(bytes_).strides.At(bytes_.Head(), stream);
}

std::optional<VertexAttribute> MeshView::FindAttribute(VertexSemantic semantic) const {
  const auto attributes = MeshHeaderOf(bytes_).attributes;
  for (std::uint32_t i = 0; i < attributes.count; ++i) {
    const VertexAttribute attribute = attributes.At(bytes_.Head(), i);
    if (attribute.semantic == semantic) return attribute;
  }
  return std::nullopt;
}

std::uint32_t MeshView::LodCount() const {
  return MeshHeaderOf(bytes_).lods.count;
}

MeshLod MeshView::Lod(std::uint32_t level) const {
  const auto lods = MeshHeaderOf(bytes_).lods;
  const std::uint32_t nearest = std::clamp(level, first_lod_, lods.count - 1);
  const mesh_layout::Blob block = lods.At(bytes_.Head(), nearest).block;
  return {lods.In(bytes_.Head()).subspan(nearest * sizeof(mesh_layout::Lod)),
          bytes_.At(block.offset, block.count)};
}

std::uint32_t MeshView::PartCount() const {
  return MeshHeaderOf(bytes_).parts.count;
}

MeshPart MeshView::Part(std::uint32_t index) const {
  const mesh_layout::Part part = MeshHeaderOf(bytes_).parts.At(bytes_.Head(), index);
  const property_layout::Table properties = mesh_layout::AdditionsOf(bytes_.Head()).properties;
  return {AsText(part.name.In(bytes_.Head())),
          UnlessNone(part.parent),
          UnlessNone(part.joint),
          part.pivot,
          part.axes,
          part.bounds,
          {bytes_.Head(), properties.offset, properties.count, index}};
}

std::optional<std::uint32_t> MeshView::FindPart(std::string_view name) const {
  for (std::uint32_t i = 0; i < PartCount(); ++i) {
    if (Part(i).name == name) return i;
  }
  return std::nullopt;
}

CustomProperties MeshView::Properties() const {
  const property_layout::Table properties = mesh_layout::AdditionsOf(bytes_.Head()).properties;
  return {bytes_.Head(), properties.offset, properties.count, property_layout::kWholeModel};
}

std::uint32_t MeshView::SlotCount() const {
  return MeshHeaderOf(bytes_).slots.count;
}

MaterialSlot MeshView::Slot(std::uint32_t index) const {
  const mesh_layout::Slot slot = MeshHeaderOf(bytes_).slots.At(bytes_.Head(), index);
  const auto listed = mesh_layout::AdditionsOf(bytes_.Head()).slots_without_colors;
  const std::uint32_t at = listed.LowerBound(bytes_.Head(), [&](std::uint32_t each) { return each < index; });
  return {AsText(slot.name.In(bytes_.Head())), slot.bounds,
          at < listed.count && listed.At(bytes_.Head(), at) == index};
}

std::uint32_t MeshView::VariantCount() const {
  return mesh_layout::AdditionsOf(bytes_.Head()).variants.count;
}

std::string_view MeshView::VariantName(std::uint32_t variant) const {
  const ByteSpan head = bytes_.Head();
  return AsText(mesh_layout::AdditionsOf(head).variants.At(head, variant).name.In(head));
}

std::optional<std::uint32_t> MeshView::FindVariant(std::string_view name) const {
  for (std::uint32_t i = 0; i < VariantCount(); ++i) {
    if (VariantName(i) == name) return i;
  }
  return std::nullopt;
}

std::uint32_t MeshView::VariantMaterial(std::uint32_t variant, std::uint32_t material_slot) const {
  assert(material_slot < SlotCount());
  const ByteSpan head = bytes_.Head();
  const auto materials = mesh_layout::AdditionsOf(head).variants.At(head, variant).materials;
  const std::uint32_t at = materials.LowerBound(
      head, [&](const mesh_layout::VariantMaterial& each) { return each.material_slot < material_slot; });
  if (at == materials.count || materials.At(head, at).material_slot != material_slot) return material_slot;
  return materials.At(head, at).reference_slot;
}

std::optional<std::uint32_t> MeshView::CollisionSlot() const {
  return UnlessNone(mesh_layout::AdditionsOf(bytes_.Head()).collision_slot);
}

std::optional<std::uint32_t> MeshView::SkeletonSlot() const {
  return UnlessNone(MeshHeaderOf(bytes_).skeleton_slot);
}

std::uint32_t MeshView::BindingCount() const {
  return MeshHeaderOf(bytes_).bindings.count;
}

JointBinding MeshView::Binding(std::uint32_t index) const {
  return MeshHeaderOf(bytes_).bindings.At(bytes_.Head(), index);
}

std::uint32_t MeshView::MorphTargetCount() const {
  return MeshHeaderOf(bytes_).morph_targets.count;
}

MeshMorphTarget MeshView::MorphTarget(std::uint32_t index) const {
  const mesh_layout::MorphTarget target = MeshHeaderOf(bytes_).morph_targets.At(bytes_.Head(), index);
  return {AsText(target.name.In(bytes_.Head())), target.part, target.weight};
}

}  // namespace galley
