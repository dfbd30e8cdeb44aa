#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley {

/// Has Blender export a .blend as GLB, and imports that. Only galley-worker hosts it: Blender shares the
/// worker's limits, and dies with it.
std::unique_ptr<Importer> MakeBlenderImporter();

}  // namespace galley
