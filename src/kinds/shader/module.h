#pragma once

#include "steps/kind_module.h"

namespace galley {

KindModule MakeShaderModule();

}  // namespace galley
