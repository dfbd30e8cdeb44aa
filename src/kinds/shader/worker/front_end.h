// From GLSL or HLSL to SPIR-V that is not yet optimised, through glslang.
#pragma once

#include "kinds/shader/tasks.h"

namespace galley::shader {

using Spirv = std::vector<std::uint32_t>;

struct VariantSource {
  const CanonicalShader& shader;
  const CompileOptions& options;
  const std::string& preamble;
};

/// `text` gets the lines that the result describes.
Preprocessed Preprocess(const VariantSource& source, std::string& text);

/// Adds to the errors and warnings of `compiled`. Empty if there are errors.
Spirv Translate(const VariantSource& source, Compiled& compiled);

}  // namespace galley::shader
