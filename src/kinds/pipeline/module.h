#pragma once

#include "steps/kind_module.h"

namespace galley {

KindModule MakePipelineModule();

}  // namespace galley
