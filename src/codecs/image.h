#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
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
  constexpr Extent InBlocks(std::uint32_t side = 4) const {
    return {(width + side - 1) / side, (height + side - 1) / side};
  }

  friend constexpr bool operator==(Extent, Extent) = default;
};

/// Top row first, with no gap between rows.
template <typename P>
class BasicImage {
 public:
  /// The pixels start unset.
  explicit BasicImage(Extent size) : size_(size), pixels_(std::make_unique_for_overwrite<P[]>(size.Area())) {}

  Extent Size() const { return size_; }
  std::span<P> Pixels() { return {pixels_.get(), size_.Area()}; }
  std::span<const P> Pixels() const { return {pixels_.get(), size_.Area()}; }
  std::span<P> Row(std::size_t y) { return Pixels().subspan(y * size_.width, size_.width); }
  std::span<const P> Row(std::size_t y) const { return Pixels().subspan(y * size_.width, size_.width); }
  ByteSpan View() const {
    return {reinterpret_cast<const std::uint8_t*>(pixels_.get()), size_.Area() * sizeof(P)};
  }

  /// `bytes` must cover `size`.
  static BasicImage CopyOf(ByteSpan bytes, Extent size) {
    BasicImage image(size);
    std::memcpy(image.pixels_.get(), bytes.data(), image.View().size());
    return image;
  }

  /// A copy of a rectangle that starts within the image. Beyond the right and bottom edges, those repeat.
  BasicImage Cut(std::uint32_t left, std::uint32_t top, Extent size) const {
    BasicImage part(size);
    for (std::uint32_t y = 0; y < size.height; ++y) {
      const auto row =
          Row(std::min(top + y, size_.height - 1)).subspan(left, std::min(size.width, size_.width - left));
      std::fill(std::copy(row.begin(), row.end(), part.Row(y).begin()), part.Row(y).end(), row.back());
    }
    return part;
  }

 private:
  Extent size_;
  std::unique_ptr<P[]> pixels_;
};

/// 8-bit RGBA.
using Image = BasicImage<Pixel>;

}  // namespace galley
