#include "kinds/builtin/modules.h"

#include "base/try.h"
#include "galley/builtin_kinds.h"
#include "kinds/animation/module.h"
#include "kinds/atlas/module.h"
#include "kinds/audio/module.h"
#include "kinds/bake/module.h"
#include "kinds/config/module.h"
#include "kinds/environment/module.h"
#include "kinds/level/module.h"
#include "kinds/material/module.h"
#include "kinds/mesh/module.h"
#include "kinds/pipeline/module.h"
#include "kinds/raw/module.h"
#include "kinds/shader/module.h"
#include "kinds/skeleton/module.h"
#include "kinds/texture/module.h"

namespace galley {

std::vector<KindModule> MakeBuiltinModules() {
  std::vector<KindModule> modules;
  for (const auto make : {MakeTextureModule, MakeEnvironmentModule, MakeAtlasModule, MakeMaterialModule,
                          MakeSkeletonModule, MakeAnimationModule, MakeMeshModule, MakeAudioModule,
                          MakeConfigModule, MakeRawModule, MakeLevelModule, MakeNavMeshModule, MakeBvhModule,
                          MakeLightmapModule, MakeTileGridModule, MakeShaderModule, MakePipelineModule})
    modules.push_back(make());
  return modules;
}

Status RegisterBuiltinKinds(ImportCoordinator& coordinator) {
  for (KindModule& module : MakeBuiltinModules()) {
    for (auto& importer : module.importers) GALLEY_TRY(coordinator.RegisterImporter(std::move(importer)));
    GALLEY_TRY(coordinator.RegisterCooker(std::move(module.cooker)));
  }
  return {};
}

}  // namespace galley
