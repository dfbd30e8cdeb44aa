#pragma once

#include <span>
#include <string>
#include <string_view>

#include "galley/bytes.h"

namespace galley {

/// Two lower-case digits for each byte.
std::string ToHex(ByteSpan bytes);

/// False unless `text` is exactly two digits, in either case, for each byte of `out`.
bool FromHex(std::string_view text, std::span<std::uint8_t> out);

}  // namespace galley
