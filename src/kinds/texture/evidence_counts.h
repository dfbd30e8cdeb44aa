// Counts, over a sample of a picture's pixels, the traits that tell colours, normals and other data apart.
#pragma once

#include <array>
#include <cstdint>

#include "codecs/channels.h"

namespace galley {

/// How the samples look when they are read as vectors. Black, and other filling between the islands of a
/// baked map, is left out.
struct VectorCounts {
  std::uint32_t samples = 0;
  std::uint32_t unit = 0;                   ///< Their length is within 4% of 1.
  std::uint32_t nearly_unit = 0;            ///< Their length is within 12% of 1.
  std::uint32_t in_disc = 0;                ///< X and Y leave room for a Z.
  std::uint32_t upright = 0;                ///< Z is the largest part.
  std::uint32_t level = 0;                  ///< They point straight out.
  std::uint32_t off_diagonal = 0;           ///< X and Y differ, which they do not in the tints of one blue.
  std::array<std::uint32_t, 3> positive{};  ///< For each axis, those that clearly point along it.
  std::array<std::uint32_t, 3> negative{};
  std::array<std::int64_t, 3> sum{};  ///< In units of 1/255.

  void Add(Pixel pixel);
};

struct PixelCounts {
  /// The differences between a sample's channels, in levels, that `gray` allows.
  static constexpr std::array kGraySpreads = {2, 8, 24};

  std::uint32_t samples = 0;
  std::array<std::uint32_t, 3> gray{};
  std::uint32_t cut_out = 0;  ///< They are invisible and gray, like the background of a sprite.
  std::uint32_t opaque = 0;
  std::uint32_t midtones = 0;  ///< They are not cut out, and their green is far from both black and white.
  std::array<std::uint8_t, 3> least = {255, 255, 255};
  std::array<std::uint8_t, 3> most{};

  // These count only samples that are not gray.
  std::uint32_t pinned = 0;       ///< A channel is at an end of its range.
  std::uint32_t pure = 0;         ///< Two channels are, or green is zero. Few things have such a colour.
  std::uint32_t blue_pinned = 0;  ///< Blue is near an end of its range, as metalness is.
  std::uint32_t red_high = 0;     ///< Red is in the upper half of its range, as occlusion is.
  std::uint32_t weights = 0;      ///< The channels add up to 1.

  /// Pairs of nearby pixels that differ, and those of them in which all channels rise or fall together. Light
  /// and shade do that to a picture of something, and nothing does it to separate maps in one file.
  std::uint32_t edges = 0;
  std::uint32_t coupled_edges = 0;

  std::uint32_t smooth = 0;  ///< They lie halfway between their neighbours on the left and right.
  std::uint32_t grainy = 0;  ///< They are far from halfway.

  // These count only samples of more than 8 bits.
  std::uint32_t exactly_gray = 0;
  std::uint32_t deep = 0;      ///< Red lies between the levels of 8 bits, or outside them.
  std::uint32_t negative = 0;  ///< A channel is clearly below zero.

  VectorCounts vectors;
  VectorCounts signed_vectors;  ///< The same for floats that hold the vectors themselves, from -1 to 1.

  /// For a picture with the shape of a colour cube's slices: each channel's sum and count, over the half of
  /// the cube where an identity table has it low, and over the other half.
  struct CubeHalf {
    std::uint32_t sum = 0;
    std::uint32_t samples = 0;
  };
  std::array<std::array<CubeHalf, 2>, 3> cube{};
};

/// Returns the side of the colour cube whose slices fill `size` as a strip or a square grid, or else zero.
std::uint32_t CubeSideOf(Extent size);

/// Adds the samples that lie in the rows from `first_row` up to `end_row`. It reads no other rows. A picture
/// has at most 4096 samples, at places that depend only on its size.
template <typename P>
void CountPixels(const BasicImage<P>& image, std::uint32_t first_row, std::uint32_t end_row,
                 const Swizzle& swizzle, PixelCounts& counts);

}  // namespace galley
