#pragma once

#include <memory>

#include "galley/cooker.h"

namespace galley::mesh {

std::unique_ptr<Cooker> MakeCooker();

}  // namespace galley::mesh
