// How much error each block of a picture can hide.
#pragma once

#include <vector>

#include "codecs/rdo.h"

namespace galley {

/// An error that a whole block shares is what the eye sees as a block, so it counts this much more.
inline constexpr float kMeanErrorWeight = 1.5F;

/// Returns how many pixels each block takes in `GatherBlocks`. It is even, as `FindRepeats` needs.
constexpr std::size_t PixelStrideOf(const TileLayout& tile) {
  return static_cast<std::size_t>(tile.BlockSide() * tile.BlockSide() + 1) / 2 * 2;
}

/// Returns the pixels of each block in turn, with partial blocks padded from the edge. `channels` has a set
/// byte for each channel that the format stores, and the other channels become zero.
std::vector<Pixel> GatherBlocks(const TileLayout& tile, const Image& image, Pixel channels);

/// Returns, for each block, the squared error that is worth one bit. `blocks` is from `GatherBlocks`.
std::vector<float> MeasureTolerances(const TileLayout& tile, std::span<const Pixel> blocks, Pixel channels,
                                     const RdoGoal& goal);

/// Returns how far back an earlier block with the same pixels is, or zero. Such a block becomes a copy, so
/// the earlier one's error counts once for every copy, and this lowers its tolerance to match.
std::vector<std::uint16_t> ShareAmongRepeats(const TileLayout& tile, std::span<const Pixel> blocks,
                                             std::span<float> tolerances);

}  // namespace galley
