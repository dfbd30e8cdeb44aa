// For an editor that works with the team's cache. Link galley::remote. docs/teams.md is its manual.
#pragma once

#include "galley/import_coordinator.h"

namespace galley {

/// As `ImportCoordinator::Open`, with the cache that the environment or galley.toml names, if either does.
/// Trouble with it goes to `ImportObserver::OnProblem`, and Close waits for its uploads.
Result<std::unique_ptr<ImportCoordinator>> OpenWithSharedCache(const CoordinatorOptions& options);

}  // namespace galley
