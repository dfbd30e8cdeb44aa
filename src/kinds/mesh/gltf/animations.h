#pragma once

#include "kinds/mesh/gltf/scene.h"

namespace galley::mesh::gltf {

/// Adds each animation as a clip, with the channels that drive `nodes`.
Status ReadAnimations(const Document& file, std::span<const AddedNode> nodes, ModelBuilder& model);

}  // namespace galley::mesh::gltf
