#pragma once

#include <cstddef>

#include "kinds/mesh/gltf/accessors.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::gltf {

/// Adds the default scene's nodes as parts, with their meshes baked. The model already has the file's
/// `material_count` materials.
Status ReadScene(const Json& root, std::size_t material_count, Accessors& accessors, ModelBuilder& model);

}  // namespace galley::mesh::gltf
