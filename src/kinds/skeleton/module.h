#pragma once

#include "steps/kind_module.h"

namespace galley {

/// It has no importer: skeletons arrive as sub-assets of models.
KindModule MakeSkeletonModule();

}  // namespace galley
