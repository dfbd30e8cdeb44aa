// Shared by the code that looks through TOML text before the parser does.
#pragma once

#include <cstddef>
#include <string_view>

namespace galley {

/// The position of the last character of the string whose opening quote is at `start`. The text need not be
/// valid: a string that is never closed ends with its line, or at `text.size()`.
std::size_t EndOfTomlString(std::string_view text, std::size_t start);

}  // namespace galley
