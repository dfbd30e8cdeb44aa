#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "galley/bytes.h"

namespace galley {

/// Red in the low byte, then green, blue and alpha.
using Pixel = std::uint32_t;

constexpr Pixel MakePixel(std::uint32_t red, std::uint32_t green, std::uint32_t blue,
                          std::uint32_t alpha = 255) {
  return red | green << 8U | blue << 16U | alpha << 24U;
}

constexpr std::uint8_t ChannelOf(Pixel pixel, int channel) {
  return static_cast<std::uint8_t>(pixel >> (8 * channel));
}

struct Extent {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  constexpr std::size_t Area() const { return std::size_t{width} * height; }
  constexpr Extent NextMip() const { return {std::max(width / 2, 1U), std::max(height / 2, 1U)}; }
  constexpr Extent InBlocks() const { return {(width + 3) / 4, (height + 3) / 4}; }

  friend constexpr bool operator==(Extent, Extent) = default;
};

/// 8-bit RGBA, top row first, with no gap between rows.
class Image {
 public:
  /// The pixels start unset.
  explicit Image(Extent size) : size_(size), pixels_(std::make_unique_for_overwrite<Pixel[]>(size.Area())) {}

  Extent Size() const { return size_; }

  std::span<Pixel> Pixels() { return {pixels_.get(), size_.Area()}; }
  std::span<const Pixel> Pixels() const { return {pixels_.get(), size_.Area()}; }
  std::span<Pixel> Row(std::size_t y) { return Pixels().subspan(y * size_.width, size_.width); }
  std::span<const Pixel> Row(std::size_t y) const { return Pixels().subspan(y * size_.width, size_.width); }
  ByteSpan View() const { return {reinterpret_cast<const std::uint8_t*>(pixels_.get()), size_.Area() * 4}; }

 private:
  Extent size_;
  std::unique_ptr<Pixel[]> pixels_;
};

}  // namespace galley
