// The general kinds of compression that image files use.
#pragma once

#include <optional>
#include <span>

#include "galley/bytes.h"

namespace galley {

/// Each of these returns how many bytes of `out` it filled, or nothing if the data are damaged. The first two
/// also return nothing if `out` is too small, and the others stop when it is full.
std::optional<std::size_t> UnpackZlib(ByteSpan packed, std::span<std::uint8_t> out);
std::optional<std::size_t> UnpackZstd(ByteSpan packed, std::span<std::uint8_t> out);
std::optional<std::size_t> UnpackBits(ByteSpan packed, std::span<std::uint8_t> out);

enum class LzwDialect : std::uint8_t {
  kGif,   ///< Codes start at the lowest bit of a byte. TIFFs from before version 5 have this too.
  kTiff,  ///< Codes start at the highest bit, and grow wider one code sooner.
};

/// `symbol_bits` is from 1 to 11. Only the low 8 bits of a symbol are kept.
std::optional<std::size_t> UnpackLzw(ByteSpan packed, LzwDialect dialect, unsigned symbol_bits,
                                     std::span<std::uint8_t> out);

}  // namespace galley
