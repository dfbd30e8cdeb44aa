// Generated pictures, the same on every machine, and their comparison.
#pragma once

#include <array>
#include <cmath>
#include <random>

#include "codecs/astc/encoder.h"
#include "codecs/block_codec.h"
#include "codecs/channels.h"
#include "codecs/resample.h"

namespace galley::test {

inline constexpr std::array kQualities = {Quality::kFast, Quality::kNormal, Quality::kBest};

template <typename Paint>
Image MakeImage(Extent size, Paint paint) {
  Image image(size);
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x) image.Row(y)[x] = paint(x, y);
  }
  return image;
}

/// Blocks of one to three colours, with and without ramps, grain and alpha: something for every BC7 mode.
inline Image Patchwork(Extent size) {
  return MakeImage(size, [grain = std::minstd_rand(7)](std::uint32_t x, std::uint32_t y) mutable {
    const auto mix = [](std::uint32_t value) { return (value ^ value >> 15U) * 0x9e3779b1U; };
    const std::uint32_t style = mix(mix(x / 4 + 1) + y / 4) >> 8U;
    const std::uint32_t region = (style & 1U ? x % 4 : y % 4) * (style / 2 % 3 + 1) / 4;
    const Pixel base = mix(mix(style + region)) & 0x7f7f7f7fU;
    const Pixel slope = mix(mix(mix(style + region))) & (style & 16U ? 0x07070707U : 0);
    const Pixel noise = static_cast<Pixel>(grain() >> 3U) & (style & 32U ? 0x0303030fU : 0);
    return (base + slope * (x % 4 + 3 * (y % 4)) + noise) | (style & 192U ? 0xff000000U : 0);
  });
}

/// An opaque picture that is like a photograph: detail at several scales, colours that vary together, and
/// some grain.
inline Image Landscape(Extent size) {
  const auto corner = [](std::uint32_t x, std::uint32_t y) {
    const std::uint32_t mixed = (x * 0x9e3779b1U ^ y * 0x85ebca6bU) * 0xc2b2ae35U;
    return (mixed ^ mixed >> 15U) * 0x27d4eb2fU >> 24U;
  };
  const auto waves = [&](std::uint32_t x, std::uint32_t y, std::uint32_t side) {
    const auto along = [&](std::uint32_t row) {
      return corner(x / side, row) * (side - x % side) + corner(x / side + 1, row) * (x % side);
    };
    return (along(y / side) * (side - y % side) + along(y / side + 1) * (y % side)) / (side * side);
  };
  return MakeImage(size, [&](std::uint32_t x, std::uint32_t y) {
    const std::uint32_t light = waves(x, y, 23) / 2 + waves(x, y, 5) / 4 + corner(x, y) / 24;
    return MakePixel(light + waves(x + 500, y, 31) / 6, light + 10,
                     light * 3 / 4 + waves(x, y + 500, 17) / 8);
  });
}

inline Bytes Encode(BlockFormat format, Quality quality, const Image& image) {
  Bytes blocks(image.Size().InBlocks().Area() * BlockSize(format));
  EncodeBlocks(format, quality, {&image, 1}, 0, blocks);
  return blocks;
}

inline Bytes Encode(const AstcEncoding& encoding, const Image& image) {
  Bytes blocks(16 * image.Size().InBlocks(encoding.side).Area());
  EncodeAstc(encoding, {&image, 1}, 0, blocks);
  return blocks;
}

inline Bytes Encode(const AstcEncoding& encoding, const HalfImage& image) {
  Bytes blocks(16 * image.Size().InBlocks(encoding.side).Area());
  EncodeAstcHdr(encoding, {&image, 1}, 0, blocks);
  return blocks;
}

/// Returns the linear light of an sRGB picture.
inline HalfImage LightOf(const Image& image) {
  HalfImage light(image.Size());
  std::ranges::transform(image.Pixels(), light.Pixels().begin(), [](Pixel pixel) {
    const auto of = [&](int c) {
      return ToLight(ChannelOf(pixel, c), c < 3 ? Transfer::kSrgb : Transfer::kLinear);
    };
    return ToHalves({of(0), of(1), of(2), of(3)});
  });
  return light;
}

inline Image RoundTrip(BlockFormat format, Quality quality, const Image& image) {
  return DecodeBlocks(format, Encode(format, quality, image), image.Size());
}

inline Image Resampled(const Image& source, Extent size, const FilterOptions& options) {
  Image target(size);
  for (std::size_t tile = ResampleTiles(size).Area(); tile-- > 0;)
    ResampleTile(source, options, tile, target);
  return target;
}

inline double MeanSquaredError(const Image& a, const Image& b, int channels) {
  double sum = 0;
  for (std::size_t i = 0; i < a.Pixels().size(); ++i) {
    for (int c = 0; c < channels; ++c)
      sum += std::pow(ChannelOf(a.Pixels()[i], c) - ChannelOf(b.Pixels()[i], c), 2);
  }
  return sum / static_cast<double>(a.Pixels().size()) / channels;
}

}  // namespace galley::test
