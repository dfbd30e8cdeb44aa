// Lets an editor use the team's shared cache. Link galley::remote. docs/teams.md is the manual.
#pragma once

#include "galley/import_coordinator.h"

namespace galley {

/// Does what `ImportCoordinator::Open` does, and uses the shared cache that the environment or galley.toml
/// names, if either names one. Problems with the cache go to `ImportObserver::OnProblem`. Close waits until
/// the uploads have finished.
Result<std::unique_ptr<ImportCoordinator>> OpenWithSharedCache(const CoordinatorOptions& options);

}  // namespace galley
