#pragma once

#include <cstddef>

#include "kinds/mesh/gltf/document.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::gltf {

/// What became of one of the file's nodes.
struct AddedNode {
  std::optional<NodeIndex> index;  ///< Nothing if it is no part of the model.
  std::uint32_t first_morph_target = 0;
  std::uint32_t morph_target_count = 0;
};

/// Adds the default scene's nodes with their meshes, and any joints that those need from outside it. The
/// model already has the file's `material_count` materials.
Result<std::vector<AddedNode>> ReadScene(const Document& file, std::size_t material_count,
                                         ModelBuilder& model);

}  // namespace galley::mesh::gltf
