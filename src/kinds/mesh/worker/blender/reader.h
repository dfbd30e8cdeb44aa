#pragma once

#include "kinds/mesh/import/model_reader.h"

namespace galley {

/// Has Blender export the import's .blend as GLB, and reads that. Blender shares the worker's limits, and
/// dies with it.
Result<mesh::ModelRig> ReadWithBlender(WorkerContext& worker);

}  // namespace galley
