#pragma once

#include <cstddef>
#include <set>

#include "kinds/mesh/gltf/document.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::gltf {

/// What became of one of the file's nodes.
struct AddedNode {
  std::optional<NodeIndex> index;  ///< Nothing if it is no part of the model.
  bool is_in_scene = false;        ///< If not, it is in the model only as a joint or above one.
  bool is_hidden = false;
  std::uint32_t first_morph_target = 0;
  std::uint32_t morph_target_count = 0;
  std::size_t instance_count = 1;
  std::string label;  ///< What a message calls it.
};

struct SceneRead {
  std::vector<AddedNode> nodes;
  std::set<std::size_t>
      collider_meshes;  ///< The meshes that give collision shapes, which need be in no scene.
};

/// Adds the default scene's nodes with their meshes, and any joints that those need from outside it. The
/// model already has the file's `material_count` materials.
Result<SceneRead> ReadScene(const Document& file, std::size_t material_count, ModelBuilder& model);

}  // namespace galley::mesh::gltf
