#include "cli/modules.h"

#include "base/try.h"
#include "galley/builtin_kinds.h"
#include "pipeline/config/step_table.h"

namespace galley::cli {
namespace {

std::vector<Module>& OwnModules() {
  static std::vector<Module> modules;
  return modules;
}

}  // namespace

void SetOwnModules(std::vector<Module> modules) {
  OwnModules() = std::move(modules);
}

std::span<const Module> AllModules() {
  static const std::vector<Module> modules = WithBuiltinModules(OwnModules());
  return modules;
}

Status RegisterModules(ImportCoordinator& coordinator) {
  return RegisterBuiltinKinds(coordinator, OwnModules());
}

Status AddModules(StepTable& steps) {
  for (const Module& module : AllModules()) GALLEY_TRY(steps.Add(module));
  return {};
}

}  // namespace galley::cli
