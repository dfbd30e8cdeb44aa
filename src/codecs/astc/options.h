// The ways in which a block of one size can share its 128 bits between weights and endpoints.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codecs/astc/grids.h"
#include "codecs/astc/patterns.h"
#include "formats/astc/block.h"

namespace galley::astc {

/// How a block's texels and channels are divided among lines in colour space.
enum class Layout : std::uint8_t { kOneLine, kTwoPlanes, kTwoSubsets, kThreeSubsets };
inline constexpr std::size_t kLayoutCount = 4;

constexpr int SubsetsOf(Layout layout) {
  return layout <= Layout::kTwoPlanes ? 1 : static_cast<int>(layout);
}

constexpr int PlanesOf(Layout layout) {
  return layout == Layout::kTwoPlanes ? 2 : 1;
}

/// What a subset's endpoint values can express. A fit chooses among the endpoint modes of a family. With
/// `kScaled`, the darker endpoint is a multiple of the brighter one.
enum class Family : std::uint8_t { kGray, kGrayAlpha, kScaled, kRgb, kScaledAlpha, kRgba };
inline constexpr std::size_t kFamilyCount = 6;

/// Returns the specification's class of the family's modes, which have two values and two more for each
/// class.
constexpr int ClassOf(Family family) {
  return (static_cast<int>(family) + 1) / 2;
}

/// A block's budget of endpoints is named by the sum of its subsets' classes. Those differ by at most one,
/// and are equal if the sum is a multiple of their number.
inline constexpr std::size_t kBudgetCount = 7;

constexpr int EndpointCountOf(int budget, int subsets) {
  return 2 * (budget + subsets);
}

/// An option is one legal way to spend a block's bits: a block mode, together with a budget of endpoints.
struct Option {
  AstcWeightMode mode;
  std::uint16_t mode_bits = 0;
  Layout layout = Layout::kOneLine;
  std::uint8_t grid = 0;  ///< An index into `Footprint::grids`.
  std::uint8_t budget = 0;
  AstcRange endpoint_range = AstcRange::k256;

  float weight_noise = 0;  ///< The squared error that rounding weights gives a texel, on a line of length 1.
  float endpoint_noise = 0;  ///< The square of the step between endpoint values, less 1.
  float pak_bits = 0;
};

/// The options that have one layout, budget and grid.
struct OptionRun {
  std::uint8_t grid = 0;
  std::uint16_t first = 0;
  std::uint16_t end = 0;
};

/// No layout of any footprint has more options than this.
inline constexpr std::uint32_t kMostOptionsOfLayout = 2048;

/// All that the encoder knows about one size of block.
struct Footprint {
  explicit Footprint(int block_side);

  const GridAxis& AxisOf(int count) const { return axes[static_cast<std::size_t>(count - 2)]; }

  int side;
  int texels;
  std::vector<GridAxis> axes;
  std::vector<Grid> grids;  ///< The grids are in order of width, and then of height.

  /// The options are in order of layout, grid and budget, so that neighbours can be fitted in one vector.
  std::vector<Option> options;
  std::array<std::uint32_t, kLayoutCount> first_options{};
  std::array<std::array<std::vector<OptionRun>, kBudgetCount>, kLayoutCount> runs;
};

}  // namespace galley::astc
