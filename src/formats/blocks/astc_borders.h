// What the model of ASTC tiles keeps of a block, to predict the blocks to its right and below it.
#pragma once

#include <array>
#include <cstdint>

#include "formats/astc/decoder.h"
#include "formats/astc/texels.h"

namespace galley {

/// The colours of one row or column of texels, with each channel from 0 to 255 * 64.
using AstcBorder = std::array<AstcColor, kLargestAstcSide>;

/// These depend only on a block's bytes, and not on how the tile codes them.
struct AstcBorders {
  AstcBorder right{};
  AstcBorder bottom{};
  AstcLine line{};  ///< The line of the texel at the bottom right.
};

/// Returns the borders of a block of one colour, whose channels are from 0 to 255.
AstcBorders BordersOf(const AstcColor& color);

/// The subset of each texel on the four edges of a block, in two bits for each texel.
struct AstcEdgeSubsets {
  static std::size_t At(std::uint16_t edge, std::size_t texel) { return edge >> (2 * texel) & 3U; }

  std::uint16_t top = 0;
  std::uint16_t left = 0;
  std::uint16_t right = 0;
  std::uint16_t bottom = 0;
};

/// Tables for the blocks of one size.
class AstcBorderTables {
 public:
  /// `side` is 4, 5, 6 or 8. The first call for a side builds its tables. Any thread.
  static const AstcBorderTables& For(int side);

  explicit AstcBorderTables(int side);

  int Side() const { return static_cast<int>(side_); }

  AstcEdgeSubsets SubsetsOf(const AstcBlock& block) const {
    return block.subsets == 1 ? AstcEdgeSubsets() : subsets_[block.subsets - 2U][block.partition];
  }

  /// Returns the texel that is nearest to a weight, along an axis that has `grid_side` weights.
  std::size_t TexelAt(std::size_t weight, std::size_t grid_side) const { return texels_[grid_side][weight]; }

  /// The grid of `mode` must fit the block.
  void FindBorders(const AstcBlock& block, const AstcWeightMode& mode, const AstcLines& lines,
                   AstcBorders& borders) const;

 private:
  template <typename T>
  using ByGridSide = std::array<std::array<T, kLargestAstcSide>, kLargestAstcSide + 1>;

  std::size_t side_;
  ByGridSide<AstcGridPlace> places_{};
  ByGridSide<std::uint8_t> texels_{};
  std::array<std::array<AstcEdgeSubsets, 1024>, 3> subsets_{};
};

}  // namespace galley
