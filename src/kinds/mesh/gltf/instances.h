#pragma once

#include "geometry/affine.h"
#include "kinds/mesh/gltf/document.h"

namespace galley::mesh::gltf {

/// Where a node's mesh stands within the node: once for each instance of EXT_mesh_gpu_instancing, else once.
Result<std::vector<Affine>> ReadInstances(const Document& file, const Json& node);

}  // namespace galley::mesh::gltf
