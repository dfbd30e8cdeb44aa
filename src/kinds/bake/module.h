// What is baked from a level. The level's importer makes each of these assets, and their cookers read the
// meshes.
#pragma once

#include "steps/kind_module.h"

namespace galley {

KindModule MakeNavMeshModule();
KindModule MakeBvhModule();
KindModule MakeLightmapModule();
KindModule MakeTileGridModule();

}  // namespace galley
