// Optimises and validates SPIR-V, through SPIRV-Tools.
#pragma once

#include "kinds/shader/worker/front_end.h"

namespace galley::shader {

Status Optimize(Spirv& spirv, const CompileOptions& options);

/// Against the lowest Vulkan that takes its version of SPIR-V.
Status Validate(const Spirv& spirv);

}  // namespace galley::shader
