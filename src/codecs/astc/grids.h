// The grids of weights that fit a block, as tables for going between a grid's weights and the texels'.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace galley::astc {

inline constexpr int kMostSide = 8;
inline constexpr int kMostTexels = kMostSide * kMostSide;

using SideMatrix = std::array<std::array<float, kMostSide>, kMostSide>;

/// Holds the matrices that fit a row or column of `count` weights to a row or column of a block's texels.
struct GridAxis {
  GridAxis(int side, int count);

  SideMatrix basis{};    ///< Its first `count` rows are orthonormal, and span all that the weights can give.
  SideMatrix inverse{};  ///< Row `k` gives weight `k` of the least-squares fit to the texels.

  /// The quadratic form that gives the part of the texels' sum of squares that the fit keeps. Only the upper
  /// triangle is set, with the lower added to it.
  SideMatrix kept{};
};

/// The share that one weight has in one texel.
struct Tap {
  std::uint32_t index = 0;  ///< The texel or the weight at the other end.
  float share = 0;
};

struct Grid {
  Grid(int side, int columns, int rows);

  int width;
  int height;
  bool is_full;           ///< True if each texel has a weight of its own.
  int taps_of_texel = 1;  ///< The most weights that any texel mixes.

  /// For each texel, these are the weights that it mixes. Shares of zero come last.
  std::vector<std::array<Tap, 4>> infill;

  /// A weight, and the part of `taps` that has its texels.
  struct Reach {
    std::uint32_t weight = 0;
    std::uint32_t end = 0;
    float energy = 0;  ///< The sum of the squares of its shares.
  };

  /// Weights that follow each other here share no texel, so that a CPU can work on several at once.
  std::vector<Reach> reaches;
  std::vector<Tap> taps;

  /// The mean over the texels of the part of the weights' rounding noise that reaches them.
  float noise_share = 0;
};

}  // namespace galley::astc
