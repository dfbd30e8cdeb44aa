// Reads glslang's text output, in which each file is named by its FileIndex.
#pragma once

#include "kinds/shader/tasks.h"

namespace galley::shader {

/// Adds its errors and warnings to `compiled`.
void ReadLog(std::string_view log, const CanonicalShader& shader, Compiled& compiled);

/// Leaves in `text` only the lines that are neither blank nor `#line`, and returns where each came from.
std::vector<SourcePlace> CompactLines(std::string& text, const CanonicalShader& shader);

}  // namespace galley::shader
