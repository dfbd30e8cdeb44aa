#pragma once

#include "steps/kind_module.h"

namespace galley {

/// Materials come from `.material` files, and as sub-assets of models.
KindModule MakeMaterialModule();

}  // namespace galley
