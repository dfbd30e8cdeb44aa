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

/// On each axis, whether a picture continues from its opposite edge. Otherwise its edge pixels repeat.
struct EdgeWrap {
  bool u = false;
  bool v = false;

  friend bool operator==(EdgeWrap, EdgeWrap) = default;
};

struct FilterOptions {
  PixelContent content = PixelContent::kLinear;
  bool weigh_by_alpha = false;  ///< This keeps the colour of transparent pixels from showing.
  EdgeWrap wraps;

  /// True for floats that may have any value, which must then be linear. They get a tent filter, since a
  /// sharper one would ring black around the sun, and are never clipped.
  bool is_unbounded = false;
};

/// The size of the tiles that a target is filled in, row by row. They are narrow, so that the source rows in
/// use stay near the first-level cache.
inline constexpr Extent kResampleTile = {256, 512};

/// When an image is halved, a target pixel reads no source pixel that is further than this from its own.
inline constexpr std::uint32_t kResampleReach = 10;

/// Returns the number of tiles across and down.
Extent ResampleTiles(Extent target);

/// Fills one tile of `target` with a Kaiser-windowed sinc. Tiles may run in any order, on any threads.
/// Time and memory grow with the ratio of the sizes, so shrink by halves.
void ResampleTile(const Image& source, const FilterOptions& options, std::size_t tile, Image& target);
void ResampleTile(const FloatImage& source, const FilterOptions& options, std::size_t tile,
                  FloatImage& target);

/// Makes each pixel a unit vector. Blue of zero marks a two-channel map, whose Z is worked out from X and Y.
void Renormalize(std::span<Pixel> pixels);
void Renormalize(std::span<Light> pixels);

}  // namespace galley
