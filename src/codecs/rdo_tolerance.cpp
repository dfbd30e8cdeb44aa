// An error hides in noise, and shows as blocks or bands wherever the picture is smooth. So a block's
// tolerance grows with its roughness, which is measured in a way that a gradient or a straight edge does not
// count. A smooth neighbour lowers it, because the eye finds an error beside a smooth area almost as easily
// as within it.
#include "codecs/rdo_tolerance.h"

#include <cmath>
#include <cstdlib>

#include "base/byte_io.h"
#include "codecs/tile_sources.h"

namespace galley {
namespace {

/// Returns the mean size of the mixed second differences, over the block's pixels and the given channels.
float RoughnessOf(const Pixel* block, std::size_t side, Pixel channels) {
  const auto* const values = reinterpret_cast<const std::uint8_t*>(block);
  const std::size_t pitch = 4 * side;
  std::array<int, 4> sums{};
  for (std::size_t y = 0; y + 1 < side; ++y) {
    for (std::size_t x = 0; x + 1 < side; ++x) {
      const std::uint8_t* const at = values + y * pitch + 4 * x;
      for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] += std::abs(at[i] - at[i + 4] - at[i + pitch] + at[i + pitch + 4]);
    }
  }
  // Alpha hides no error in colour.
  const Pixel counted = channels & MakePixel(255, 255, 255, 0);
  int total = 0;
  for (std::size_t i = 0; i < sums.size(); ++i)
    total += ChannelOf(counted, static_cast<int>(i)) != 0 ? sums[i] : 0;
  return static_cast<float>(total) /
         (static_cast<float>((side - 1) * (side - 1)) / 8 * static_cast<float>(std::popcount(counted)));
}

/// Returns a block's tolerance as a share of the level's ordinary one.
float ShareAt(float roughness, BlockContent content) {
  if (content != BlockContent::kNormals) return std::clamp(roughness / 6, 0.03F, 4.0F);
  // A highlight shows even the faint grain of a normal map. To keep it, the error must stay well under its
  // variance.
  return std::clamp(roughness * roughness / 290, 0.015F, 2.0F);
}

bool HasAlphaEdge(std::span<const Pixel> block) {
  Pixel differences = 0;
  for (const Pixel pixel : block) differences |= pixel ^ block[0];
  return ChannelOf(differences, 3) != 0;
}

}  // namespace

std::vector<float> MeasureTolerances(const TileLayout& tile, std::span<const Pixel> blocks, Pixel channels,
                                     const RdoGoal& goal) {
  // An outline moves with its alpha.
  constexpr float kAlphaEdgeShare = 0.25F;

  const auto level = static_cast<float>(goal.level);
  const float ordinary = level * level / 100 + level / 20;
  const auto side = static_cast<std::size_t>(tile.BlockSide());
  const std::size_t stride = PixelStrideOf(tile);
  std::vector<float> roughness(tile.Count());
  for (std::size_t block = 0; block < tile.Count(); ++block)
    roughness[block] = RoughnessOf(&blocks[stride * block], side, channels);

  std::vector<float> tolerances(tile.Count());
  for (std::size_t row = 0, block = 0; row < tile.rows; ++row) {
    for (std::size_t column = 0; column < tile.columns; ++column, ++block) {
      const float own = roughness[block];
      const float smoothest = std::min({own, column > 0 ? roughness[block - 1] : own,
                                        column + 1 < tile.columns ? roughness[block + 1] : own,
                                        row > 0 ? roughness[block - tile.columns] : own,
                                        row + 1 < tile.rows ? roughness[block + tile.columns] : own});
      const float share = ShareAt(std::sqrt(own * smoothest), goal.content);
      const bool is_outline = ChannelOf(channels, 3) != 0 && goal.content == BlockContent::kColor &&
                              HasAlphaEdge(blocks.subspan(stride * block, side * side));
      tolerances[block] = ordinary * share * (is_outline ? kAlphaEdgeShare : 1);
    }
  }
  return tolerances;
}

std::vector<Pixel> GatherBlocks(const TileLayout& tile, const Image& image, Pixel channels) {
  const auto side = static_cast<std::uint32_t>(tile.BlockSide());
  const Image whole = image.Cut(0, 0, {side * tile.columns, side * tile.rows});
  const std::size_t stride = PixelStrideOf(tile);
  std::vector<Pixel> blocks(stride * tile.Count());
  for (std::size_t block = 0; block < tile.Count(); ++block) {
    for (std::size_t y = 0; y < side; ++y) {
      const std::span row =
          whole.Row(block / tile.columns * side + y).subspan(block % tile.columns * side, side);
      std::ranges::transform(row, &blocks[stride * block + side * y],
                             [&](Pixel pixel) { return pixel & channels; });
    }
  }
  return blocks;
}

std::vector<std::uint16_t> ShareAmongRepeats(const TileLayout& tile, std::span<const Pixel> blocks,
                                             std::span<float> tolerances) {
  std::vector<std::uint16_t> distances =
      FindRepeats(tile, BytesOf(blocks), PixelStrideOf(tile) * sizeof(Pixel));
  std::vector<float> uses(distances.size(), 1);
  for (std::size_t block = distances.size(); block-- > 0;) {
    if (distances[block] != 0) uses[block - distances[block]] += uses[block];
    tolerances[block] /= uses[block];
  }
  return distances;
}

}  // namespace galley
