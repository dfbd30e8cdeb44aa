#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// The first eight bytes of every format that galley defines.
struct FormatTag {
  std::array<char, 4> magic{};
  std::uint32_t version = 0;
};
static_assert(sizeof(FormatTag) == 8);

/// Checks that `bytes` start with `expected` and hold a whole header. Errors call the file `what`.
Status CheckFormatTag(ByteSpan bytes, FormatTag expected, std::size_t header_size, std::string_view what);

}  // namespace galley
