#pragma once

#include "galley/importer.h"

namespace galley::shader {

/// Answers a packed ShaderTask.
Result<Bytes> RunShaderTask(ByteSpan input, ImportContext& context);

}  // namespace galley::shader
