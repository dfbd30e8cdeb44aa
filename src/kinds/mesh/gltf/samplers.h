#pragma once

#include "galley/material_view.h"
#include "kinds/mesh/gltf/json.h"

namespace galley::mesh::gltf {

/// A filter that the file leaves open is trilinear.
TextureSampler ReadSampler(const Json& json);

}  // namespace galley::mesh::gltf
