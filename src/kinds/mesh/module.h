#pragma once

#include "steps/kind_module.h"

namespace galley {

/// Imports glTF and GLB itself, and the other model formats and Draco through galley-worker.
KindModule MakeMeshModule();

}  // namespace galley
