#pragma once

#include "galley/importer.h"
#include "galley/shader_view.h"

namespace galley::shader {

/// Runs the user's dxc. An error is the shader's, unless its code is `kSystem`.
Result<Bytes> CompileDxil(std::string_view hlsl, ShaderStage stage, const std::string& entry_point,
                          WorkerContext& context);

}  // namespace galley::shader
