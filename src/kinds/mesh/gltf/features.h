#pragma once

#include "kinds/mesh/gltf/json.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::gltf {

/// Fails if the file needs a version or an extension that is not read. Says which optional ones are ignored.
Status CheckFeatures(const Json& root, ModelBuilder& model);

}  // namespace galley::mesh::gltf
