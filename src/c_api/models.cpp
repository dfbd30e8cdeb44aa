// Meshes, skeletons and clips.
#include <cassert>

#include "base/try.h"
#include "c_api/convert.h"
#include "galley/clip_view.h"
#include "galley/mesh_view.h"

using namespace galley;
using namespace galley::c_api;

static_assert(AreNumberedAlike(VertexSemantic::kWeights1, GALLEY_WEIGHTS1));
static_assert(AreNumberedAlike(VertexFormat::kSnorm10x3, GALLEY_SNORM10X3));
static_assert(sizeof(galley_transform) == sizeof(JointTransform) &&
              sizeof(galley_matrix) == sizeof(Matrix3x4));

namespace {

MeshView OpenedMesh(const galley_mesh* mesh) {
  assert(mesh->lod_count > 0 && "galley_mesh_open has not succeeded on this mesh");
  return LoadView<MeshView>(mesh->inner.words);
}

CustomProperties PropertiesOf(const galley_mesh* mesh, uint32_t part) {
  return part == GALLEY_NONE ? OpenedMesh(mesh).Properties() : OpenedMesh(mesh).Part(part).properties;
}

CustomProperties PropertiesOf(const galley_skeleton* skeleton, uint32_t joint) {
  return LoadView<SkeletonView>(skeleton->inner.words).Joint(joint).properties;
}

galley_status FindProperty(const CustomProperties& properties, const char* name, galley_parameter* property) {
  const std::optional<CustomProperty> found = properties.Find(name);
  if (!found) return Failed(NotFound(std::string("there is no custom property ") + name));
  *property = ToC(*found);
  return GALLEY_OK;
}

galley_status PropertyAt(const CustomProperties& properties, uint32_t index, galley_text* name,
                         galley_parameter* property) {
  if (index >= properties.Count()) return NoSuch("property", index, properties.Count());
  *name = ToC(properties.At(index).name);
  *property = ToC(properties.At(index));
  return GALLEY_OK;
}

}  // namespace

galley_status galley_mesh_open(const galley_data* data, galley_mesh* mesh) {
  return Opened(MeshView::Open(FromC(*data)), mesh, [&](const MeshView& view) {
    *mesh = {std::bit_cast<galley_bounds>(view.GetBounds()),
             view.LodCount(),
             view.FirstLod(),
             view.SlotCount(),
             view.PartCount(),
             view.BindingCount(),
             ToC(view.SkeletonSlot())};
  });
}

galley_status galley_mesh_attribute(const galley_mesh* mesh, galley_semantic semantic,
                                    galley_attribute* attribute) {
  const auto view = OpenedMesh(mesh);
  const std::optional<VertexAttribute> found = view.FindAttribute(static_cast<VertexSemantic>(semantic));
  if (!found) return Failed(NotFound("the mesh has no such attribute"));
  *attribute = {static_cast<galley_vertex_format>(found->format),
                found->encoding == VertexEncoding::kOctahedral, found->stream, view.Stride(found->stream),
                found->offset};
  CopyBits(found->scale, attribute->scale);
  CopyBits(found->bias, attribute->bias);
  return GALLEY_OK;
}

galley_status galley_mesh_part(const galley_mesh* mesh, uint32_t index, galley_part* part) {
  if (index >= mesh->part_count) return NoSuch("part", index, mesh->part_count);
  const MeshPart found = OpenedMesh(mesh).Part(index);
  *part = {
      ToC(found.name), ToC(found.parent), ToC(found.joint), {}, std::bit_cast<galley_bounds>(found.bounds)};
  CopyBits(found.pivot, part->pivot);
  return GALLEY_OK;
}

galley_status galley_mesh_property(const galley_mesh* mesh, uint32_t part, const char* name,
                                   galley_parameter* property) {
  if (part >= mesh->part_count && part != GALLEY_NONE) return NoSuch("part", part, mesh->part_count);
  return FindProperty(PropertiesOf(mesh, part), name, property);
}

galley_status galley_mesh_property_at(const galley_mesh* mesh, uint32_t part, uint32_t index,
                                      galley_text* name, galley_parameter* property) {
  if (part >= mesh->part_count && part != GALLEY_NONE) return NoSuch("part", part, mesh->part_count);
  return PropertyAt(PropertiesOf(mesh, part), index, name, property);
}

bool galley_mesh_ignores_colors(const galley_mesh* mesh, uint32_t material_slot) {
  return material_slot < mesh->material_count && OpenedMesh(mesh).Slot(material_slot).ignores_colors;
}

uint32_t galley_mesh_collision_slot(const galley_mesh* mesh) {
  return ToC(OpenedMesh(mesh).CollisionSlot());
}

uint32_t galley_mesh_variant_count(const galley_mesh* mesh) {
  return OpenedMesh(mesh).VariantCount();
}

galley_status galley_mesh_variant_name(const galley_mesh* mesh, uint32_t variant, galley_text* name) {
  const auto view = OpenedMesh(mesh);
  if (variant >= view.VariantCount()) return NoSuch("variant", variant, view.VariantCount());
  *name = ToC(view.VariantName(variant));
  return GALLEY_OK;
}

galley_status galley_mesh_variant_material(const galley_mesh* mesh, uint32_t variant, uint32_t material_slot,
                                           uint32_t* reference_slot) {
  const auto view = OpenedMesh(mesh);
  if (variant >= view.VariantCount()) return NoSuch("variant", variant, view.VariantCount());
  if (material_slot >= view.SlotCount()) return NoSuch("material slot", material_slot, view.SlotCount());
  *reference_slot = view.VariantMaterial(variant, material_slot);
  return GALLEY_OK;
}

galley_status galley_mesh_binding(const galley_mesh* mesh, uint32_t index, uint32_t* joint,
                                  galley_matrix* inverse_bind) {
  if (index >= mesh->binding_count) return NoSuch("binding", index, mesh->binding_count);
  const JointBinding found = OpenedMesh(mesh).Binding(index);
  *joint = found.joint;
  CopyBits(found.inverse_bind, *inverse_bind);
  return GALLEY_OK;
}

galley_lod galley_mesh_lod(const galley_mesh* mesh, uint32_t level) {
  const MeshLod lod = OpenedMesh(mesh).Lod(level);
  return {lod.GetError(), lod.VertexCount(), lod.IndexCount(), lod.IndexSize(), lod.RangeCount()};
}

galley_status galley_mesh_range(const galley_mesh* mesh, uint32_t level, uint32_t index,
                                galley_range* range) {
  const MeshLod lod = OpenedMesh(mesh).Lod(level);
  if (index >= lod.RangeCount()) return NoSuch("range", index, lod.RangeCount());
  const MeshRange found = lod.Range(index);
  *range = {found.part, found.material_slot, found.first_index, found.index_count};
  return GALLEY_OK;
}

galley_status galley_mesh_decode_vertices(const galley_mesh* mesh, uint32_t level, uint32_t stream, void* out,
                                          size_t size) {
  const auto view = OpenedMesh(mesh);
  if (stream >= view.StreamCount()) return NoSuch("stream", stream, view.StreamCount());
  return ToStatus(view.Lod(level).DecodeVertices(stream, {static_cast<std::uint8_t*>(out), size}));
}

galley_status galley_mesh_decode_indices(const galley_mesh* mesh, uint32_t level, void* out, size_t size) {
  const MeshLod lod = OpenedMesh(mesh).Lod(level);
  const std::size_t count = lod.IndexCount();
  if (size == count * 2) return ToStatus(lod.DecodeIndices({static_cast<std::uint16_t*>(out), count}));
  if (size == count * 4) return ToStatus(lod.DecodeIndices({static_cast<std::uint32_t*>(out), count}));
  return Failed(
      Invalid("the buffer for indices is of the wrong size", "give index_count times 2 or 4 bytes"));
}

galley_status galley_skeleton_open(const galley_data* data, galley_skeleton* skeleton) {
  return Opened(SkeletonView::Open(FromC(*data).Head()), skeleton,
                [&](const SkeletonView& view) { skeleton->joint_count = view.JointCount(); });
}

galley_status galley_skeleton_joint(const galley_skeleton* skeleton, uint32_t index, galley_joint* joint) {
  if (index >= skeleton->joint_count) return NoSuch("joint", index, skeleton->joint_count);
  const SkeletonJoint found = LoadView<SkeletonView>(skeleton->inner.words).Joint(index);
  *joint = {ToC(found.name), ToC(found.parent), std::bit_cast<galley_transform>(found.rest)};
  return GALLEY_OK;
}

galley_status galley_skeleton_property(const galley_skeleton* skeleton, uint32_t joint, const char* name,
                                       galley_parameter* property) {
  if (joint >= skeleton->joint_count) return NoSuch("joint", joint, skeleton->joint_count);
  return FindProperty(PropertiesOf(skeleton, joint), name, property);
}

galley_status galley_skeleton_property_at(const galley_skeleton* skeleton, uint32_t joint, uint32_t index,
                                          galley_text* name, galley_parameter* property) {
  if (joint >= skeleton->joint_count) return NoSuch("joint", joint, skeleton->joint_count);
  return PropertyAt(PropertiesOf(skeleton, joint), index, name, property);
}

void galley_skeleton_to_model(const galley_skeleton* skeleton, const galley_transform* pose,
                              galley_matrix* model, uint32_t count) {
  LoadView<SkeletonView>(skeleton->inner.words)
      .ToModelSpace({reinterpret_cast<const JointTransform*>(pose), count},
                    {reinterpret_cast<Matrix3x4*>(model), count});
}

galley_status galley_clip_open(const galley_data* data, galley_clip* clip) {
  return Opened(ClipView::Open(FromC(*data).Head()), clip,
                [&](const ClipView& view) { clip->seconds = view.Duration(); });
}

void galley_clip_sample(const galley_clip* clip, const galley_skeleton* skeleton, float seconds,
                        galley_transform* pose, uint32_t count) {
  LoadView<ClipView>(clip->inner.words)
      .Sample(LoadView<SkeletonView>(skeleton->inner.words), seconds,
              {reinterpret_cast<JointTransform*>(pose), count});
}

galley_transform galley_clip_root_motion(const galley_clip* clip, float seconds) {
  return std::bit_cast<galley_transform>(LoadView<ClipView>(clip->inner.words).RootMotion(seconds));
}
