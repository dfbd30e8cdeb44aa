// Images of floats and of half floats.
#pragma once

#include <array>
#include <bit>
#include <cmath>

#include "codecs/image.h"

namespace galley {

using Half = std::uint16_t;
using HalfPixel = std::array<Half, 4>;

/// Linear RGBA. No value is negative, infinite or NaN.
using HalfImage = BasicImage<HalfPixel>;

using Light = std::array<float, 4>;

/// RGBA at full precision. Integer samples are scaled to the range 0 to 1.
using FloatImage = BasicImage<Light>;

inline constexpr float kLargestHalf = 65504;
inline constexpr Half kHalfOne = 0x3c00;

/// To the nearest. NaN and what is below zero become zero, and what is too large becomes kLargestHalf.
inline Half ToHalf(float value) {
  const float clamped = value > 0 ? std::min(value, kLargestHalf) : 0;
  // Adding a half leaves a small value's count of 2^-24 in the low bits, without a subnormal float on the
  // way.
  if (clamped < 0x1p-14F) return static_cast<Half>(std::bit_cast<std::uint32_t>(clamped + 0.5F));
  const std::uint32_t bits = std::bit_cast<std::uint32_t>(clamped) - (112U << 23U);
  return static_cast<Half>((bits + 0xfffU + (bits >> 13U & 1U)) >> 13U);
}

inline float FromHalf(Half half) {
  if (half < 0x400) return static_cast<float>(half) * 0x1p-24F;
  return std::bit_cast<float>((std::uint32_t{half} << 13U) + (112U << 23U));
}

/// These two also take values below zero.
inline Half ToSignedHalf(float value) {
  return static_cast<Half>(ToHalf(std::abs(value)) | (value < 0 ? 0x8000U : 0));
}

inline float FromSignedHalf(Half half) {
  const float size = FromHalf(half & 0x7fffU);
  return half >= 0x8000 ? -size : size;
}

/// Returns the factor, at most 1, that brings the brightest of three channels down to `largest`.
inline float DimmingToFit(float red, float green, float blue, float largest) {
  return largest / std::max(std::max(std::max(red, green), blue), largest);
}

inline HalfPixel ToHalves(const Light& light) {
  return {ToHalf(light[0]), ToHalf(light[1]), ToHalf(light[2]), ToHalf(light[3])};
}

inline Light FromHalves(const HalfPixel& pixel) {
  return {FromHalf(pixel[0]), FromHalf(pixel[1]), FromHalf(pixel[2]), FromHalf(pixel[3])};
}

}  // namespace galley
