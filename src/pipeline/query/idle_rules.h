#pragma once

#include "pipeline/project.h"

namespace galley {

/// Returns a warning for each rule of galley.toml that matches no file and no sub-asset, and for each setting
/// that does not apply to the sub-assets that its rule matches. It takes the project's mutex.
std::vector<Diagnostic> WarnOfIdleRules(Project& project);

}  // namespace galley
