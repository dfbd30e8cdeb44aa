// Converts runs of float pixels to and from the samples that files and GPUs store.
#pragma once

#include <cstdint>
#include <span>

#include "codecs/half_image.h"

namespace galley {

/// Integers stand for the range from 0 to 1. All but one are little-endian.
enum class SampleCoding : std::uint8_t { kUnorm8, kUnorm16, kBigEndianUnorm16, kHalf, kFloat };

/// The channels that each pixel stores. Gray is stored from red, and loads as red, green and blue. Any other
/// channel that is not stored loads as 0, or as 1 if it is alpha.
enum class StoredChannels : std::uint8_t { kRed, kRedGreen, kGray, kGrayAlpha, kRgb, kRgba };

struct SampleFormat {
  SampleCoding coding;
  StoredChannels channels;

  constexpr std::size_t SampleSize() const {
    return coding == SampleCoding::kUnorm8 ? 1 : coding == SampleCoding::kFloat ? 4 : 2;
  }
  constexpr std::size_t ChannelCount() const {
    return std::array<std::size_t, 6>{1, 2, 1, 2, 3, 4}[static_cast<std::size_t>(channels)];
  }
  constexpr std::size_t PixelSize() const { return SampleSize() * ChannelCount(); }
};

/// Rounds each value as ToUnorm or ToSignedHalf does. `out` must have room for every pixel.
void StoreSamples(SampleFormat format, std::span<const Light> pixels, std::span<std::uint8_t> out);

/// `stored` must hold every pixel, and must not overlap them.
void LoadSamples(SampleFormat format, ByteSpan stored, std::span<Light> pixels);

/// Stores four bytes for each pixel. Light that is too bright is dimmed until it fits, so that it keeps its
/// hue. NaN and what is below zero become zero.
void StoreRgb9e5(std::span<const Light> pixels, std::span<std::uint8_t> out);
void LoadRgb9e5(ByteSpan stored, std::span<Light> pixels);

/// Light that is too bright for halves is dimmed until it fits, so that it keeps its hue.
void StoreLightAsHalves(std::span<const Light> pixels, std::span<HalfPixel> out);

/// True if a half float holds every value exactly.
bool AreAllHalves(std::span<const Light> pixels);

/// True if every value is a whole number of 255ths, from 0 to 1.
bool AreAll8Bits(std::span<const Light> pixels);

/// False if any value is outside the range, or is NaN.
bool AreAllWithin(std::span<const Light> pixels, float least, float most);

}  // namespace galley
