#pragma once

#include "steps/kind_module.h"

namespace galley {

/// It has no importer: clips arrive as sub-assets of models.
KindModule MakeAnimationModule();

}  // namespace galley
