// Joins what several materials ask of one texture.
#pragma once

#include <span>

#include "galley/cooker.h"
#include "kinds/texture/canonical.h"

namespace galley {

/// Adds what the materials need to the settings of `plan` that nobody chose. The requests that count are
/// those of `plan.serves`, and no rule depends on their order.
void AddRequests(const PlanInput& input, TextureUsage usage, CookPlan& plan);

}  // namespace galley
