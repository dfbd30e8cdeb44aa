#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley {

/// Reads FBX, OBJ, Collada, PLY and STL in the calling process. Assimp can crash or hang on a damaged file,
/// so only galley-worker hosts it.
std::unique_ptr<Importer> MakeAssimpImporter();

}  // namespace galley
