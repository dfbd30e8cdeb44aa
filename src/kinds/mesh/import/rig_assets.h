// Turns a model's skeleton and clips into assets.
#pragma once

#include "kinds/mesh/import/model_reader.h"
#include "kinds/mesh/import/shared_skeleton.h"

namespace galley::mesh {

/// Returns the reference by which a model's meshes and clips name its own skeleton.
Reference OwnSkeletonOf(const ModelRig& rig);

/// With a `character`, the clips drive that one's skeleton, and the model's own is kept only for its mesh.
void AddRig(ImportContext& context, ModelRig rig, const std::optional<Character>& character);

/// Adds the skeleton of one object of a scene, under the name of its mesh, and its clips as "<name>: <clip>".
void AddObjectRig(ImportContext& context, const std::string& name, Rig rig);

/// Sets the `reach` of each weight from the mesh's morph target of the same index.
void MeasureMorphs(const CanonicalMesh& mesh, std::span<CanonicalWeight> weights);

}  // namespace galley::mesh
