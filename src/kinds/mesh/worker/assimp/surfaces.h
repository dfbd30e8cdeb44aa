#pragma once

#include <assimp/scene.h>

#include <map>

#include "kinds/mesh/import/model_builder.h"

namespace galley::assimp {

/// From a bone's name to its place in the skin.
using JointsByName = std::map<std::string_view, std::uint32_t>;

/// For each of a mesh's shapes, the model's morph target, if it is kept.
using MorphTargets = std::vector<std::optional<std::uint32_t>>;

/// Assimp's own steps trust every index, and so does all that follows this check.
Status CheckIndices(const aiScene& scene);

/// The triangles of a mesh in its own space, with their influences and morph deltas. Warns through `model` of
/// whatever it drops.
Result<mesh::SourceSurface> ReadSurface(const aiMesh& source, const JointsByName& joints,
                                        const MorphTargets& targets, mesh::ModelBuilder& model);

}  // namespace galley::assimp
