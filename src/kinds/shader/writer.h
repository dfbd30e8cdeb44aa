#pragma once

#include <span>

#include "kinds/shader/tasks.h"

namespace galley::shader {

/// `variants` has one for each key of `variant_list`.
Result<Bytes> WriteShader(ByteSpan variant_list, std::span<const Compiled* const> variants);

}  // namespace galley::shader
