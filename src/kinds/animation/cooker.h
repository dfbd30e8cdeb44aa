#pragma once

#include <memory>

#include "galley/cooker.h"

namespace galley::animation {

std::unique_ptr<Cooker> MakeCooker();

}  // namespace galley::animation
