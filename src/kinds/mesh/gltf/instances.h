#pragma once

#include "geometry/affine.h"
#include "kinds/mesh/gltf/document.h"

namespace galley::mesh::gltf {

/// Returns the instances of a node's mesh that EXT_mesh_gpu_instancing gives, if it gives any.
Result<std::vector<Affine>> ReadInstances(const Document& file, const Json& node);

}  // namespace galley::mesh::gltf
