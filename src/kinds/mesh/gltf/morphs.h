#pragma once

#include "kinds/mesh/gltf/vertices.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::gltf {

/// The targets of `mesh`, with the weights that `node` gives them, or else the mesh's own.
std::vector<SourceMorphTarget> ReadMorphTargets(const Json& mesh, const Json& node);

/// What each target adds to the `used` vertices of a primitive. Deltas that are all zero are left out.
Result<std::vector<MorphDeltas>> ReadMorphDeltas(const Document& file, const Json& primitive,
                                                 Vertices& vertices, std::span<const std::uint32_t> used,
                                                 ModelBuilder& model);

bool HasMorphTargets(const Json& mesh);

}  // namespace galley::mesh::gltf
