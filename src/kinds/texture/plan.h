#pragma once

#include <vector>

#include "galley/cooker.h"

namespace galley {

/// The main asset takes its chosen usage, else the first requested of colour, normal and data, else what its
/// path says. Each other requested usage is a variant of that name.
Result<std::vector<CookPlan>> PlanTexture(const PlanInput& input);

}  // namespace galley
