// The kinds that come with galley. Link galley::kinds, along with galley::pipeline.
#pragma once

#include <vector>

#include "galley/import_coordinator.h"
#include "galley/module.h"

namespace galley {

/// Returns the modules in `own`, followed by those of every built-in kind. Since `own` comes first, its
/// importers take their extensions over from the built-in ones.
std::vector<Module> WithBuiltinModules(std::vector<Module> own = {});

/// Registers the modules in `own`, and then those of every built-in kind. An importer that was registered
/// before this call also takes its extensions over from the built-in one.
Status RegisterBuiltinKinds(ImportCoordinator& coordinator, std::vector<Module> own = {});

}  // namespace galley
