// The filter that makes mips and resizes images.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "codecs/half_image.h"

namespace galley {

/// What red, green and blue hold. Alpha is always linear.
enum class PixelContent : std::uint8_t {
  kLinear,
  kSrgb,    ///< Filtered in linear light.
  kNormal,  ///< Made unit length after filtering.
};

struct FilterOptions {
  PixelContent content = PixelContent::kLinear;
  bool weigh_by_alpha = false;  ///< So that the colour of transparent pixels does not show.
  bool wraps = false;           ///< Otherwise edge pixels repeat.
};

std::size_t ResampleTileCount(Extent target);

/// Fills one tile of `target` with a Kaiser-windowed sinc. Tiles may run in any order, on any threads.
/// Time and memory grow with the ratio of the sizes, so shrink by halves.
void ResampleTile(const Image& source, const FilterOptions& options, std::size_t tile, Image& target);

/// Fills one row of `target` with a tent filter. A sharper one would ring black around the sun. Any thread.
void ResampleHalfRow(const HalfImage& source, const FilterOptions& options, std::size_t y, HalfImage& target);

/// Makes each pixel a unit vector. Blue of zero marks a two-channel map, whose Z is worked out from X and Y.
void Renormalize(std::span<Pixel> pixels);
void Renormalize(std::span<HalfPixel> pixels);

}  // namespace galley
