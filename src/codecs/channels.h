// Changes to each pixel by itself.
#pragma once

#include <array>

#include "codecs/half_image.h"

namespace galley {

/// Where each of red, green, blue and alpha comes from.
enum class ChannelSource : std::uint8_t { kRed, kGreen, kBlue, kAlpha, kZero, kOne };
using Swizzle = std::array<ChannelSource, 4>;

void ApplySwizzle(const Swizzle& swizzle, std::span<Pixel> pixels);
void ApplySwizzle(const Swizzle& swizzle, std::span<HalfPixel> pixels);

void FlipGreen(std::span<Pixel> pixels);
void FlipGreen(std::span<HalfPixel> pixels);

/// Takes each of red, green and blue from 1.
void InvertColor(std::span<Pixel> pixels);
void InvertColor(std::span<HalfPixel> pixels);

/// How red, green and blue are stored in 8 bits.
enum class Transfer : std::uint8_t { kLinear, kSrgb };

/// In linear light, as a GPU blends. Eight-bit pixels are sRGB.
void Premultiply(std::span<Pixel> pixels);
void Premultiply(std::span<HalfPixel> pixels);

HalfImage ToHalfImage(const Image& image, Transfer transfer);

/// Light above 1 is clipped.
Image ToImage(const HalfImage& image, Transfer transfer);
std::uint8_t ToStored(float light, Transfer transfer);
float ToLight(std::uint8_t stored, Transfer transfer);

}  // namespace galley
