// Bakes a model's surfaces into one canonical mesh.
#pragma once

#include "kinds/mesh/import/omissions.h"
#include "kinds/mesh/import/rig.h"

namespace galley::mesh {

struct AssembledMesh {
  CanonicalMesh mesh;                    ///< It has no surfaces if the model has only colliders.
  std::vector<collision::Piece> pieces;  ///< Their surfaces are the `material` of each collider surface.
};

/// A rigid surface is baked where its node rests. A skinned one keeps its bind pose, since only that deforms
/// as the source does, and is put as near as can be to where its joints rest.
Result<AssembledMesh> AssembleMesh(SourceModel model, const Rig& rig,
                                   std::span<const std::string> material_names, Omissions& omissions);

}  // namespace galley::mesh
