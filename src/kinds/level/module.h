#pragma once

#include "steps/kind_module.h"

namespace galley {

KindModule MakeLevelModule();

}  // namespace galley
