#pragma once

#include <memory>

#include "galley/exporter.h"

namespace galley::shader {

std::unique_ptr<Exporter> MakeShaderExporter();

}  // namespace galley::shader
