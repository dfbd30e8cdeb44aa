#include "view/app/mesh_input.h"

#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "base/byte_io.h"
#include "galley/clip_view.h"

namespace galley::view {
namespace {

constexpr std::uint32_t kSemantics = static_cast<std::uint32_t>(VertexSemantic::kWeights1) + 1;

bool IsJoints(VertexSemantic semantic) {
  return semantic == VertexSemantic::kJoints || semantic == VertexSemantic::kJoints1;
}

/// Whole numbers are read as fractions, so that one shader takes them and floats alike.
VertexAttribute AsFloats(VertexAttribute attribute) {
  const bool is_pair = attribute.format == VertexFormat::kUint16x2;
  if (IsJoints(attribute.semantic) || (!is_pair && attribute.format != VertexFormat::kUint16x4))
    return attribute;
  attribute.format = is_pair ? VertexFormat::kUnorm16x2 : VertexFormat::kUnorm16x4;
  for (float& scale : attribute.scale) scale *= UINT16_MAX;
  return attribute;
}

glm::mat4 FromRows(const Matrix3x4& rows) {
  return glm::transpose(glm::mat4(glm::make_mat3x4(rows.data())));
}

}  // namespace

InstanceConstants ConstantsOf(const MeshView& mesh, const Instance& instance) {
  const auto find = [&](VertexSemantic semantic) {
    return AsFloats(mesh.FindAttribute(semantic).value_or(VertexAttribute()));
  };
  const auto is_folded = [&](VertexSemantic semantic) {
    return find(semantic).encoding == VertexEncoding::kOctahedral ? 1.0F : 0.0F;
  };
  const auto mapping = [](const VertexAttribute& uv) {
    return glm::vec4(uv.scale[0], uv.scale[1], uv.bias[0], uv.bias[1]);
  };
  const VertexAttribute position = find(VertexSemantic::kPosition);
  const LightmapRegion region = instance.lightmap.value_or(LightmapRegion());
  return {glm::mat3x4(glm::transpose(instance.transform)),
          {glm::make_vec3(position.scale.data()), is_folded(VertexSemantic::kNormal)},
          {glm::make_vec3(position.bias.data()), is_folded(VertexSemantic::kTangent)},
          mapping(find(VertexSemantic::kUv0)),
          mapping(find(VertexSemantic::kUv1)),
          {region.offset[0], region.offset[1], region.scale, region.layer}};
}

void BindMesh(const Context& context, Frame& frame, const MeshView& mesh, const vulkan::GpuLod& lod,
              std::uint32_t material_slot) {
  std::array<glm::vec4, kSemantics> defaults{};
  defaults.at(static_cast<std::size_t>(VertexSemantic::kNormal)) = {0, 1, 0, 0};
  defaults.at(static_cast<std::size_t>(VertexSemantic::kTangent)) = {1, 0, 0, 1};
  defaults.at(static_cast<std::size_t>(VertexSemantic::kColor)) = glm::vec4(1);
  const VkDescriptorBufferInfo plain = frame.Put(BytesOf(std::span<const glm::vec4>(defaults)));

  std::vector<VkVertexInputBindingDescription2EXT> streams;
  for (std::uint32_t stream = 0; stream <= mesh.StreamCount(); ++stream) {
    const bool is_own = stream < mesh.StreamCount();
    streams.push_back({VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT, nullptr, stream,
                       is_own ? mesh.Stride(stream) : 0, VK_VERTEX_INPUT_RATE_VERTEX, 1});
    vkCmdBindVertexBuffers(frame.Commands(), stream, 1, is_own ? &lod.buffer : &plain.buffer,
                           is_own ? &lod.stream_offsets.at(stream) : &plain.offset);
  }
  std::vector<VkVertexInputAttributeDescription2EXT> attributes;
  for (std::uint32_t location = 0; location < kSemantics; ++location) {
    const auto semantic = static_cast<VertexSemantic>(location);
    const VertexAttribute absent{semantic,
                                 IsJoints(semantic) ? VertexFormat::kUint8x4 : VertexFormat::kFloat32x4,
                                 {},
                                 static_cast<std::uint16_t>(mesh.StreamCount()),
                                 static_cast<std::uint16_t>(location * sizeof(glm::vec4))};
    const bool is_ignored = semantic == VertexSemantic::kColor && material_slot < mesh.SlotCount() &&
                            mesh.Slot(material_slot).ignores_colors;
    const VertexAttribute attribute =
        AsFloats(is_ignored ? absent : mesh.FindAttribute(semantic).value_or(absent));
    attributes.push_back({VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, nullptr, location,
                          attribute.stream, static_cast<VkFormat>(vulkan::FormatOf(attribute.format)),
                          attribute.offset});
  }
  context.SetVertexInput(frame.Commands(), streams, attributes);
  vkCmdBindIndexBuffer(frame.Commands(), lod.buffer, lod.index_offset,
                       mesh.Lod(lod.level).IndexSize() == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
}

std::vector<glm::mat3x4> PaletteOf(const Model& model, const AssetHandle& clip, float seconds) {
  const MeshView mesh = Must(model.mesh.As<MeshView>());
  const Result<SkeletonView> skeleton = model.skeleton.As<SkeletonView>();
  if (!skeleton || !mesh.FindAttribute(VertexSemantic::kJoints) ||
      !mesh.FindAttribute(VertexSemantic::kWeights))
    return {};
  std::vector<JointTransform> pose(skeleton->JointCount());
  skeleton->RestPose(pose);
  if (const Result<ClipView> playing = clip.As<ClipView>();
      playing && clip.DependencyId(0) == model.skeleton.Id())
    playing->Sample(playing->Duration() > 0 ? std::fmod(seconds, playing->Duration()) : 0, pose);
  std::vector<Matrix3x4> joints(pose.size());
  skeleton->ToModelSpace(pose, joints);

  std::vector<glm::mat3x4> palette;
  for (std::uint32_t i = 0; i < mesh.BindingCount(); ++i) {
    // A mesh and its skeleton may reload a frame apart.
    const JointBinding binding = mesh.Binding(i);
    palette.emplace_back(binding.joint < joints.size() ? glm::transpose(FromRows(joints[binding.joint]) *
                                                                        FromRows(binding.inverse_bind))
                                                       : glm::mat4(1));
  }
  return palette;
}

}  // namespace galley::view
