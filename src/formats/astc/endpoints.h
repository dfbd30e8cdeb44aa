// The two colours that a subset's endpoint values stand for, in the LDR endpoint modes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdint>

#include "formats/astc/block.h"

namespace galley {

/// Red, green, blue and alpha.
using AstcColor = std::array<std::int16_t, 4>;

/// The colours that the weights 0 and 64 give. Each channel is from 0 to 255.
using AstcLine = std::array<AstcColor, 2>;

constexpr bool IsHdr(AstcEndpointMode mode) {
  return (0b1100'1000'1000'1100U >> static_cast<unsigned>(mode) & 1U) != 0;
}

/// Returns true if each pair of values is a base and an offset from it, as `BaseOf` and `OffsetOf` read them.
constexpr bool HasOffsets(AstcEndpointMode mode) {
  return !IsHdr(mode) && mode != AstcEndpointMode::kGrayOffset && static_cast<int>(mode) % 2 == 1;
}

constexpr bool HasScale(AstcEndpointMode mode) {
  return mode == AstcEndpointMode::kRgbScale || mode == AstcEndpointMode::kRgbScaleAlpha;
}

/// Returns true for an LDR mode that stores one channel in place of red, green and blue.
constexpr bool IsGray(AstcEndpointMode mode) {
  return mode < AstcEndpointMode::kRgbScale && !IsHdr(mode);
}

/// `mode` must be an LDR mode.
constexpr bool HasAlpha(AstcEndpointMode mode) {
  return (0b0011'0100'0011'0000U >> static_cast<unsigned>(mode) & 1U) != 0;
}

constexpr int BaseOf(int first_value, int second_value) {
  return first_value >> 1 | (second_value & 128);
}

constexpr int OffsetOf(int second_value) {
  return ((second_value >> 1 & 63) ^ 32) - 32;
}

/// Returns true if the values use blue contraction. The first value of each pair then gives the line's second
/// colour, and red and green are stored twice as far from blue as they are.
constexpr bool IsContracted(AstcEndpointMode mode, const std::uint8_t* values) {
  if (IsHdr(mode) || IsGray(mode) || HasScale(mode)) return false;
  if (HasOffsets(mode)) return OffsetOf(values[1]) + OffsetOf(values[3]) + OffsetOf(values[5]) < 0;
  return values[1] + values[3] + values[5] < values[0] + values[2] + values[4];
}

/// `mode` must be an LDR mode, and `values` has as many values as it takes.
AstcLine LineOf(AstcEndpointMode mode, const std::uint8_t* values);

/// The lines of a block's subsets. A subset with an HDR mode has a stand-in, from black to white.
using AstcLines = std::array<AstcLine, 4>;

AstcLines LinesOf(const AstcBlock& block);

/// Returns the colour at a weight from 0 to 64, with each channel from 0 to 255 * 64.
inline AstcColor ColorAt(const AstcLine& line, int weight) {
  // The four channels are mixed as one 64-bit number. No channel of the result leaves its 16 bits.
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(line);
  return std::bit_cast<AstcColor>(low * 64 + (high - low) * static_cast<std::uint64_t>(weight));
}

}  // namespace galley
