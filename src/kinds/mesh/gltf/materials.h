#pragma once

#include <cstddef>

#include "kinds/mesh/gltf/buffers.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::gltf {

/// Adds the file's materials, in order, to a model that has none yet, with the images that they use. Returns
/// how many there are.
Result<std::size_t> ReadMaterials(const Json& root, Buffers& buffers, ModelBuilder& model);

}  // namespace galley::mesh::gltf
