#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley {

/// Reads FBX and OBJ in the calling process. Assimp can crash or hang on a damaged file, so only
/// galley-worker hosts it.
std::unique_ptr<Importer> MakeAssimpImporter();

}  // namespace galley
