#include <algorithm>
#include <limits>
#include <vector>

#include "fuzz/targets/checks.h"
#include "fuzz/targets/walks.h"
#include "galley/clip_view.h"
#include "galley/mesh_view.h"

namespace galley::fuzz {
namespace {

void WalkProperties(const CustomProperties& properties) {
  for (std::uint32_t i = 0; i < properties.Count(); ++i) {
    const CustomProperty property = properties.At(i);
    Touch(property.text);
    RequireRun(0, property.count, property.numbers.size());
    Require(property.type <= ParameterType::kText, "a property has a known type");
    Require(properties.Find(property.name).has_value(), "a property is found by its name");
  }
}

void WalkVariants(const MeshView& mesh) {
  for (std::uint32_t i = 0; i < mesh.VariantCount(); ++i) {
    Require(mesh.FindVariant(mesh.VariantName(i)).has_value(), "a variant is found by its name");
    for (std::uint32_t slot = 0; slot < mesh.SlotCount(); ++slot) (void)mesh.VariantMaterial(i, slot);
  }
}

bool WalkVertices(const MeshView& mesh, const MeshLod& lod) {
  std::vector<Bytes> streams;
  for (std::uint32_t stream = 0; stream < mesh.StreamCount(); ++stream) {
    streams.emplace_back(std::size_t{lod.VertexCount()} * mesh.Stride(stream));
    if (!lod.DecodeVertices(stream, streams.back())) return false;
  }
  for (int semantic = 0; semantic <= static_cast<int>(VertexSemantic::kWeights1); ++semantic) {
    const std::optional<VertexAttribute> attribute =
        mesh.FindAttribute(static_cast<VertexSemantic>(semantic));
    if (!attribute || lod.VertexCount() == 0) continue;
    RequireBelow(attribute->stream, streams.size());
    (void)attribute->Read(ByteSpan(streams[attribute->stream]).last(mesh.Stride(attribute->stream)));
  }
  return true;
}

bool WalkTriangles(const MeshView& mesh, const MeshLod& lod) {
  for (std::uint32_t i = 0; i < lod.RangeCount(); ++i) {
    const MeshRange range = lod.Range(i);
    RequireBelow(range.part, mesh.PartCount());
    RequireBelow(range.material_slot, mesh.SlotCount());
    RequireRun(range.first_index, range.index_count, lod.IndexCount());
    RequireRun(range.first_meshlet, range.meshlet_count, lod.MeshletCount());
  }
  std::vector<std::uint16_t> narrow(lod.IndexCount());
  (void)lod.DecodeIndices(std::span(narrow));
  std::vector<std::uint32_t> indices(lod.IndexCount());
  if (!lod.DecodeIndices(std::span(indices))) return false;
  for (const std::uint32_t index : indices) RequireBelow(index, lod.VertexCount());
  if (lod.MeshletCount() == 0) return true;

  std::vector<std::uint32_t> vertices(lod.MeshletVertexCount());
  Bytes corners(indices.size());
  if (!lod.DecodeMeshlets(indices, vertices, corners)) return false;
  for (std::uint32_t i = 0; i < lod.MeshletCount(); ++i) {
    const Meshlet meshlet = lod.GetMeshlet(i);
    RequireRun(meshlet.first_index, meshlet.index_count, indices.size());
    RequireRun(meshlet.first_vertex, meshlet.vertex_count, vertices.size());
  }
  return true;
}

bool WalkMorphs(const MeshView& mesh, const MeshLod& lod) {
  std::vector<MorphDelta> deltas(lod.MorphDeltaCount());
  if (!lod.DecodeMorphDeltas(deltas)) return false;
  for (const MorphDelta& delta : deltas) RequireBelow(delta.vertex, lod.VertexCount());
  for (std::uint32_t i = 0; i < mesh.MorphTargetCount(); ++i)
    RequireRun(lod.MorphDeltasOf(i).first_delta, lod.MorphDeltasOf(i).delta_count, deltas.size());
  return true;
}

}  // namespace

bool WalkMesh(const SlicedBytes& bytes) {
  const Result<MeshView> mesh = MeshView::Open(bytes);
  if (!mesh) return false;
  Require(mesh->GetSpace().IsValid(), "a space is valid");
  (void)mesh->GetBounds(), (void)mesh->SkeletonSlot();
  for (std::uint32_t i = 0; i < mesh->PartCount(); ++i) {
    RequireBelow(mesh->Part(i).parent, i);
    (void)mesh->FindPart(mesh->Part(i).name);
    WalkProperties(mesh->Part(i).properties);
  }
  WalkProperties(mesh->Properties());
  WalkVariants(*mesh);
  for (std::uint32_t i = 0; i < mesh->SlotCount(); ++i) Touch(mesh->Slot(i).name);
  for (std::uint32_t i = 0; i < mesh->BindingCount(); ++i) (void)mesh->Binding(i);
  for (std::uint32_t i = 0; i < mesh->MorphTargetCount(); ++i) {
    Touch(mesh->MorphTarget(i).name);
    RequireBelow(mesh->MorphTarget(i).part, mesh->PartCount());
  }
  RequireBelow(mesh->FirstLod(), mesh->LodCount());
  bool decodes = true;
  for (std::uint32_t level = mesh->FirstLod(); level < mesh->LodCount(); ++level) {
    const MeshLod lod = mesh->Lod(level);
    // No codec packs that tightly, so a game that allocates by these counts is safe too.
    Require(std::max({lod.VertexCount(), lod.IndexCount(), lod.MeshletVertexCount(),
                      lod.MorphDeltaCount()}) <= bytes.FullSize().bytes * 256,
            "counts are in proportion to the bytes");
    decodes = WalkVertices(*mesh, lod) && WalkTriangles(*mesh, lod) && WalkMorphs(*mesh, lod) && decodes;
  }
  return decodes;
}

bool WalkSkeleton(ByteSpan bytes) {
  const Result<SkeletonView> skeleton = SkeletonView::Open(bytes);
  if (!skeleton) return false;
  Require(skeleton->GetSpace().IsValid(), "a space is valid");
  for (std::uint32_t i = 0; i < skeleton->JointCount(); ++i) {
    RequireBelow(skeleton->Joint(i).parent, i);
    (void)skeleton->FindJoint(skeleton->Joint(i).name);
    WalkProperties(skeleton->Joint(i).properties);
  }
  for (std::uint32_t i = 0; i < skeleton->WeightCount(); ++i)
    (void)skeleton->FindWeight(skeleton->Weight(i).name);
  std::vector<JointTransform> pose(skeleton->JointCount());
  std::vector<float> weights(skeleton->WeightCount());
  std::vector<Matrix3x4> model(pose.size());
  skeleton->RestPose(pose, weights);
  skeleton->ToModelSpace(pose, model);
  return true;
}

bool WalkClip(ByteSpan bytes) {
  const Result<ClipView> clip = ClipView::Open(bytes);
  if (!clip) return false;
  Require(clip->GetSpace().IsValid(), "a space is valid");
  RequireBelow(clip->RootMotionJoint(), clip->JointCount());
  std::vector<JointTransform> pose(std::min(clip->JointCount(), 64U));
  std::vector<float> weights(std::min(clip->WeightCount(), 64U));
  for (const float share : {-1.0F, 0.0F, 0.3F, 0.5F, 0.99F, 1.0F, std::numeric_limits<float>::infinity(),
                            std::numeric_limits<float>::quiet_NaN()}) {
    clip->Sample(share * clip->Duration(), pose, weights);
    (void)clip->RootMotion(share * clip->Duration());
  }
  clip->Sample(0, {});
  return true;
}

}  // namespace galley::fuzz
