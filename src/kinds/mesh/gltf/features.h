#pragma once

#include "kinds/mesh/gltf/json.h"

namespace galley::mesh::gltf {

/// Fails if the file needs a version or an extension that is not read.
Status CheckFeatures(const Json& root);

bool UsesExtension(const Json& root, std::string_view name);

}  // namespace galley::mesh::gltf
