// The modules that this program has: a studio's own, and then the built-in ones.
#pragma once

#include <span>

#include "galley/import_coordinator.h"

namespace galley {
class StepTable;
}

namespace galley::cli {

/// galley::Main calls this once, before any command runs.
void SetOwnModules(std::vector<Module> modules);

/// The modules are made on the first call, and last as long as the program.
std::span<const Module> AllModules();

/// Each of these registers all the modules.
Status RegisterModules(ImportCoordinator& coordinator);
Status AddModules(StepTable& steps);

}  // namespace galley::cli
