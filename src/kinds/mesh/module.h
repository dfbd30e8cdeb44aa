#pragma once

#include "steps/kind_module.h"

namespace galley {

/// Imports glTF and GLB itself, and FBX and OBJ through galley-worker.
KindModule MakeMeshModule();

}  // namespace galley
