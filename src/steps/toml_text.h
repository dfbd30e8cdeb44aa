// Shared by the code that looks through TOML text before the parser does.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace galley {

/// Whether a key may hold this letter without quotes.
bool IsBareKeyLetter(char letter);

/// The position of the last character of the string whose opening quote is at `start`. The text need not be
/// valid: a string that is never closed ends with its line, or at `text.size()`.
std::size_t EndOfTomlString(std::string_view text, std::size_t start);

/// Reads the names of a dotted key into `names`, with quotes and escapes resolved, and moves `at` past the
/// key and the blanks around it. False if the key is malformed.
bool ReadTomlKey(std::string_view text, std::size_t& at, std::vector<std::string>& names);

}  // namespace galley
