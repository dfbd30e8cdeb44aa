#pragma once

#include <vector>

#include "steps/kind_module.h"

namespace galley {

std::vector<KindModule> MakeBuiltinModules();

}  // namespace galley
