// Changes to each pixel by itself.
#pragma once

#include <array>

#include "codecs/half_image.h"
#include "galley/texture_view.h"

namespace galley {

/// Rounds a value from 0 to 1 to an integer from 0 to `largest`, which must be below 2^30. Other values are
/// clipped, and NaN gives 0.
inline std::uint32_t ToUnorm(float value, std::uint32_t largest) {
  const double clipped = value > 0 ? std::min(value, 1.0F) : 0;
  // Vectors convert to signed integers on every target, and to unsigned ones on few.
  return static_cast<std::uint32_t>(static_cast<std::int32_t>(2 * clipped * largest + 1)) / 2;
}

/// These convert between 8 bits and the range 0 to 1, with no change of transfer function.
inline Light ToFloats(Pixel pixel) {
  const auto value = [&](int c) { return static_cast<float>(ChannelOf(pixel, c)) / 255; };
  return {value(0), value(1), value(2), value(3)};
}

inline Pixel ToPixel(const Light& values) {
  return MakePixel(ToUnorm(values[0], 255), ToUnorm(values[1], 255), ToUnorm(values[2], 255),
                   ToUnorm(values[3], 255));
}

/// These let one template serve both kinds of pixel.
inline Light ToFloats(const Light& values) {
  return values;
}
inline Pixel ToPixel(Pixel pixel) {
  return pixel;
}

FloatImage ToFloatImage(const Image& image);
FloatImage ToFloatImage(const HalfImage& image);
Image ToImage(const FloatImage& image);

/// Light that is too bright for halves is dimmed until it fits, so that it keeps its hue.
HalfImage ToHalfImage(const FloatImage& image);

void ApplySwizzle(const Swizzle& swizzle, std::span<Pixel> pixels);
void ApplySwizzle(const Swizzle& swizzle, std::span<Light> pixels);

void FlipGreen(std::span<Pixel> pixels);
void FlipGreen(std::span<Light> pixels);

/// Takes each of red, green and blue from 1.
void InvertColor(std::span<Pixel> pixels);
void InvertColor(std::span<Light> pixels);

/// How the values of red, green and blue relate to light. Alpha is always linear.
enum class Transfer : std::uint8_t { kLinear, kSrgb };

/// Light above 1 is clipped on its way to sRGB.
void ChangeTransfer(Transfer from, Transfer to, std::span<Light> pixels);

/// Multiplies colour by alpha in linear light, as a GPU blends.
void Premultiply(Transfer transfer, std::span<Pixel> pixels);
void Premultiply(Transfer transfer, std::span<Light> pixels);

std::uint8_t ToStored(float light, Transfer transfer);
float ToLight(std::uint8_t stored, Transfer transfer);

}  // namespace galley
