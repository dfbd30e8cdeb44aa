#pragma once

#include "kinds/mesh/import/model_reader.h"

namespace galley {

/// Reads FBX, OBJ, Collada, PLY and STL. Assimp can crash or hang on a damaged file, so only galley-worker
/// calls this.
Result<mesh::ModelRig> ReadWithAssimp(ImportContext& context);

}  // namespace galley
