#include "kinds/builtin/modules.h"

#include "base/try.h"
#include "galley/builtin_kinds.h"
#include "kinds/animation/module.h"
#include "kinds/atlas/module.h"
#include "kinds/environment/module.h"
#include "kinds/material/module.h"
#include "kinds/mesh/module.h"
#include "kinds/skeleton/module.h"
#include "kinds/texture/module.h"

namespace galley {

std::vector<KindModule> MakeBuiltinModules() {
  std::vector<KindModule> modules;
  modules.push_back(MakeTextureModule());
  modules.push_back(MakeEnvironmentModule());
  modules.push_back(MakeAtlasModule());
  modules.push_back(MakeMaterialModule());
  modules.push_back(MakeSkeletonModule());
  modules.push_back(MakeAnimationModule());
  modules.push_back(MakeMeshModule());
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
