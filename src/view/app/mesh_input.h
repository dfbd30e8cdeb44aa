// Feeds a cooked mesh to mesh.vert just as it is stored, whatever its vertex layout.
#pragma once

#include "galley/mesh_view.h"
#include "galley/vulkan_uploader.h"
#include "view/app/snapshot.h"
#include "view/gpu/frame.h"

namespace galley::view {

/// mesh.vert's push constants.
struct InstanceConstants {
  glm::mat3x4 model{};
  glm::vec4 position_scale{};
  glm::vec4 position_bias{};
  glm::vec4 uv0_mapping{};
  glm::vec4 uv1_mapping{};
  glm::vec4 lightmap{};
};

InstanceConstants ConstantsOf(const MeshView& mesh, const Instance& instance);

/// Each semantic's location is its number. One that the mesh lacks reads as a plain default, and so do
/// colours that the material slot ignores.
void BindMesh(const Context& context, Frame& frame, const MeshView& mesh, const vulkan::GpuLod& lod,
              std::uint32_t material_slot);

/// A matrix for each of its bindings, at rest unless `clip` drives its skeleton. Empty if nothing in it
/// moves.
std::vector<glm::mat3x4> PaletteOf(const Model& model, const AssetHandle& clip, float seconds);

}  // namespace galley::view
