#include <builtin_modules.h>

#include "base/try.h"
#include "galley/builtin_kinds.h"

namespace galley {

std::vector<Module> WithBuiltinModules(std::vector<Module> own) {
  std::vector<Module> modules = std::move(own);
  for (const auto make : kModuleMakers) modules.push_back(make());
  for (Module& module : modules) {
    if (module.make_importer) module.importers.push_back(std::exchange(module.make_importer, {})(modules));
  }
  return modules;
}

Status RegisterBuiltinKinds(ImportCoordinator& coordinator, std::vector<Module> own) {
  for (Module& module : WithBuiltinModules(std::move(own)))
    GALLEY_TRY(coordinator.RegisterModule(std::move(module)));
  return {};
}

}  // namespace galley
