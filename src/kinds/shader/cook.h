#pragma once

#include "galley/cooker.h"

namespace galley::shader {

/// Preprocesses every variant, and compiles once each text that the store has not seen.
Result<Bytes> CookShader(CookContext& context);

}  // namespace galley::shader
