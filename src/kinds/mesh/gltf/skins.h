#pragma once

#include "kinds/mesh/gltf/vertices.h"
#include "kinds/mesh/import/source_model.h"

namespace galley::mesh::gltf {

/// A skin's joints, as indices into the file's nodes.
Result<std::vector<std::size_t>> ReadJoints(const Json& skin, std::size_t node_count);

Result<std::vector<Affine>> ReadInverseBinds(const Document& file, const Json& skin, std::size_t joint_count);

/// From every set of joints and weights, for the `used` vertices of a primitive.
Result<std::vector<Influence>> ReadInfluences(const Document& file, const Json& primitive, Vertices& vertices,
                                              std::span<const std::uint32_t> used, std::size_t joint_count);

}  // namespace galley::mesh::gltf
