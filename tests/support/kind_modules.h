// The modules of the built-in kinds, for tests that link one kind and not all of them.
#pragma once

#include "galley/exporter.h"
#include "galley/module.h"

namespace galley {

Module MakeAnimationModule();
Module MakeMaterialModule();
Module MakeMeshModule();
Module MakeSkeletonModule();
Module MakeTextureModule();

std::vector<WorkerTask> MeshWorkerTasks();

}  // namespace galley
