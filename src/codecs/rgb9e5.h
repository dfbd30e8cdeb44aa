// RGB9E5: three mantissas of 9 bits, with red lowest, and above them one exponent e. A mantissa counts in
// units of 2^(e - 24).
#pragma once

#include <limits>

#include "codecs/half_image.h"

namespace galley {

inline constexpr float kLargestRgb9e5 = 65408;

/// Returns 2 to a power from -126 to 127.
inline float PowerOfTwo(int power) {
  return std::bit_cast<float>((power + 127) << 23);
}

/// Rounds to the nearest, and from halfway to the even mantissa, so that halves are not brightened on the
/// whole.
inline std::uint32_t ToRgb9e5(float red, float green, float blue) {
  const auto finite = [](float value) {
    return value > 0 ? std::min(value, std::numeric_limits<float>::max()) : 0;
  };
  const float dimming = DimmingToFit(finite(red), finite(green), finite(blue), kLargestRgb9e5);
  const float r = finite(red) * dimming;
  const float g = finite(green) * dimming;
  const float b = finite(blue) * dimming;
  // Half of the ninth bit is added first, so that a mantissa which would round to 512 takes the next
  // exponent.
  const int largest = std::bit_cast<int>(std::max(std::max(r, g), std::max(b, 0x1p-16F))) + (1 << 14);
  const int exponent = (largest >> 23) - 127 + 16;
  // Adding 2^23 leaves the rounded value in the low bits.
  const auto mantissa = [scale = PowerOfTwo(24 - exponent)](float value) {
    return std::bit_cast<std::uint32_t>(value * scale + 0x1p23F) & 511U;
  };
  return mantissa(r) | mantissa(g) << 9U | mantissa(b) << 18U | static_cast<std::uint32_t>(exponent) << 27U;
}

inline Light FromRgb9e5(std::uint32_t word) {
  const float unit = PowerOfTwo(static_cast<int>(word >> 27U) - 24);
  const auto value = [&](unsigned c) { return static_cast<float>(word >> 9 * c & 511U) * unit; };
  return {value(0), value(1), value(2), 1};
}

}  // namespace galley
