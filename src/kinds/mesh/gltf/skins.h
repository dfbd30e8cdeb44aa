// The rest pose of a skinned mesh: where its joints put it when no clip plays.
#pragma once

#include <cstddef>
#include <vector>

#include "kinds/mesh/gltf/nodes.h"
#include "kinds/mesh/gltf/primitives.h"

namespace galley::mesh::gltf {

struct Skin {
  std::vector<std::size_t> joints;  ///< Their nodes.
  std::vector<Affine> rest_pose;    ///< For each joint, from the mesh's space to the model's.
};

Result<std::vector<Skin>> ReadSkins(const Json& root, const std::vector<Node>& nodes, Accessors& accessors);

/// Bakes the rest pose into a primitive. glTF ignores the transform of a skinned mesh's own node, so
/// `unweighted` moves only the vertices that no joint holds.
Status BakeSkin(Primitive& primitive, const Skin& skin, const Affine& unweighted, Accessors& accessors);

}  // namespace galley::mesh::gltf
