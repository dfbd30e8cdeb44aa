#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley::shader {

std::unique_ptr<Importer> MakeShaderImporter();

}  // namespace galley::shader
