// Turns a model's rig into assets.
#pragma once

#include "galley/importer.h"
#include "kinds/mesh/import/rig.h"

namespace galley::mesh {

enum class RigUse : std::uint8_t {
  kWithMesh,
  kAlone,  ///< The file has no triangles, so its main asset is its first clip, or else its skeleton.
};

/// Returns the reference by which the model's meshes name the skeleton.
Result<Reference> AddRig(ImportContext& context, Rig rig, RigUse use);

}  // namespace galley::mesh
