#pragma once

#include <cstddef>
#include <string_view>

namespace galley {

/// How many tables and arrays deep TOML text goes, to within one. The parser recurses as deep as the dots in
/// a key, with no bound, so this is found first. The text need not be valid.
std::size_t TomlDepth(std::string_view text);

}  // namespace galley
