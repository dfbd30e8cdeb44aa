#pragma once

#include "steps/kind_module.h"

namespace galley {

/// It has no importer: materials arrive as sub-assets of models.
KindModule MakeMaterialModule();

}  // namespace galley
