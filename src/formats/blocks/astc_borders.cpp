#include "formats/blocks/astc_borders.h"

namespace galley {
namespace {

template <int Side>
const AstcBorderTables& BorderTablesOfSide() {
  static const AstcBorderTables tables(Side);
  return tables;
}

}  // namespace

AstcBorders BordersOf(const AstcColor& color) {
  AstcBorders borders = {.line = {color, color}};
  borders.right.fill(ColorAt(borders.line, 0));
  borders.bottom = borders.right;
  return borders;
}

const AstcBorderTables& AstcBorderTables::For(int side) {
  assert(side == 4 || side == 5 || side == 6 || side == 8);
  return side == 4   ? BorderTablesOfSide<4>()
         : side == 5 ? BorderTablesOfSide<5>()
         : side == 6 ? BorderTablesOfSide<6>()
                     : BorderTablesOfSide<8>();
}

AstcBorderTables::AstcBorderTables(int side) : side_(static_cast<std::size_t>(side)) {
  for (int grid = 2; grid <= side; ++grid) {
    for (int i = 0; i < side; ++i) {
      // The last texel is given as the far end of the last interval, so that no weight past the grid is read.
      const AstcGridPlace place = GridPlaceOf(i, side, grid);
      places_[static_cast<std::size_t>(grid)][static_cast<std::size_t>(i)] =
          place.index == grid - 1 ? AstcGridPlace{grid - 2, 16} : place;
      texels_[static_cast<std::size_t>(grid)][static_cast<std::size_t>(i)] =
          static_cast<std::uint8_t>(std::min((2 * i * (side - 1) + grid - 1) / (2 * (grid - 1)), side - 1));
    }
  }
  for (std::size_t count = 0; count < subsets_.size(); ++count) {
    for (std::size_t seed = 0; seed < subsets_[count].size(); ++seed) {
      const AstcPartition partition(static_cast<int>(seed), static_cast<int>(count) + 2, side * side);
      const auto edge = [&](int x, int y, int across) {
        int subsets = 0;
        for (int i = 0; i < side; ++i)
          subsets |= partition.SubsetAt(x + i * across, y + i * (1 - across)) << (2 * i);
        return static_cast<std::uint16_t>(subsets);
      };
      subsets_[count][seed] = {edge(0, 0, 1), edge(0, 0, 0), edge(side - 1, 0, 0), edge(0, side - 1, 1)};
    }
  }
}

void AstcBorderTables::FindBorders(const AstcBlock& block, const AstcWeightMode& mode, const AstcLines& lines,
                                   AstcBorders& borders) const {
  assert(mode.width <= side_ && mode.height <= side_);
  const AstcEdgeSubsets subsets = SubsetsOf(block);
  borders.line = lines[AstcEdgeSubsets::At(subsets.bottom, side_ - 1)];

  const auto mix = [&](const std::uint8_t* weights, std::size_t stride, AstcGridPlace place,
                       std::size_t subset) {
    const std::uint8_t* const before = weights + static_cast<std::size_t>(place.index) * stride;
    return ColorAt(lines[subset], before[0] + (((before[stride] - before[0]) * place.fraction + 8) >> 4));
  };
  const std::size_t row_size = std::size_t{mode.width} * mode.planes;
  const auto for_each_texel = [&](std::size_t plane, const auto& store) {
    const std::uint8_t* const last_column = &block.weights[row_size - mode.planes + plane];
    const std::uint8_t* const last_row = &block.weights[row_size * (mode.height - 1U) + plane];
    for (std::size_t i = 0; i < side_; ++i) {
      store(borders.right[i],
            mix(last_column, row_size, places_[mode.height][i], AstcEdgeSubsets::At(subsets.right, i)));
      store(borders.bottom[i],
            mix(last_row, mode.planes, places_[mode.width][i], AstcEdgeSubsets::At(subsets.bottom, i)));
    }
  };
  for_each_texel(0, [](AstcColor& texel, const AstcColor& color) { texel = color; });
  if (mode.planes == 1) return;
  const std::size_t channel = block.second_plane_channel;
  for_each_texel(1, [&](AstcColor& texel, const AstcColor& color) { texel[channel] = color[channel]; });
}

}  // namespace galley
