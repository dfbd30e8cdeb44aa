#pragma once

#include "kinds/shader/worker/cross.h"

namespace galley::shader {

/// Sets the reflection of `compiled`, and warns of bindings that clash. `module` still has its names.
void Reflect(const CrossModule& module, const MetalBindings& metal, const CompileOptions& options,
             Compiled& compiled);

}  // namespace galley::shader
