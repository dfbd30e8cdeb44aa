// What a glTF says of its own size, held against the limits before any buffer is read.
#pragma once

#include <span>

#include "galley/job.h"
#include "kinds/mesh/gltf/nodes.h"

namespace galley::mesh::gltf {

/// Of every buffer view that meshopt compressed.
Status CheckDecodedSize(const Json& root, JobContext& context);

/// Of the meshes that the nodes of `scene` place, or with no nodes of every mesh.
Status CheckStatedGeometry(const Json& root, const std::vector<Node>& nodes,
                           std::span<const std::size_t> scene, JobContext& context);

}  // namespace galley::mesh::gltf
