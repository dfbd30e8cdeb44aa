#pragma once

#include <optional>
#include <string_view>

#include "galley/shader_view.h"

namespace galley::shader {

/// Going by the entry point's attributes and the semantics of what it gives out. `text` is clean, and has its
/// includes too.
std::optional<ShaderStage> GuessHlslStage(std::string_view text, std::string_view entry_point);

}  // namespace galley::shader
