// Link galley::kinds, along with galley::pipeline.
#pragma once

#include "galley/import_coordinator.h"

namespace galley {

/// Registers the importers and cookers of every kind that galley has. An importer that is registered
/// before this call takes its extensions over from the built-in one.
Status RegisterBuiltinKinds(ImportCoordinator& coordinator);

}  // namespace galley
