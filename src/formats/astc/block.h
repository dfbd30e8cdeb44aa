// An ASTC block of a 2D texture, as its fields and as its 16 bytes.
//
// A block has a grid of weights, which is stretched over its texels, and one to four subsets of texels. Each
// subset has two endpoint colours, and a texel's weight says where between those its colour lies. With two
// planes, one channel has a grid of weights of its own.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "formats/astc/ranges.h"

namespace galley {

inline constexpr std::size_t kAstcBlockSize = 16;
inline constexpr int kMostAstcWeights = 64;
inline constexpr int kMostAstcEndpointValues = 18;

/// What the specification calls a block mode.
struct AstcWeightMode {
  std::uint8_t width = 0;  ///< The columns of the grid of weights.
  std::uint8_t height = 0;
  std::uint8_t planes = 1;
  AstcRange range = AstcRange::k2;

  constexpr int Count() const { return width * height * planes; }
  constexpr int Bits() const { return SequenceBits(range, Count()); }

  friend bool operator==(const AstcWeightMode&, const AstcWeightMode&) = default;
};

/// Returns what a block's first 11 bits mean, or nothing if they are reserved, illegal, or mark a solid
/// block.
std::optional<AstcWeightMode> WeightModeOf(std::uint16_t mode_bits);

/// Returns the first 11 bits of a block with this mode, or nothing if ASTC has no such mode.
std::optional<std::uint16_t> ModeBitsOf(const AstcWeightMode& mode);

/// How a subset's values give its two endpoint colours. Blocks store these numbers.
enum class AstcEndpointMode : std::uint8_t {
  kGray,
  kGrayOffset,
  kHdrGray,
  kHdrGrayOffset,
  kGrayAlpha,
  kGrayAlphaOffset,
  kRgbScale,
  kHdrRgbScale,
  kRgb,
  kRgbOffset,
  kRgbScaleAlpha,
  kHdrRgb,
  kRgba,
  kRgbaOffset,
  kHdrRgbLdrAlpha,
  kHdrRgba,
};

constexpr int ValueCountOf(AstcEndpointMode mode) {
  return static_cast<int>(mode) / 4 * 2 + 2;
}

/// Returns the bits that are left for endpoint values. `is_mixed` says that the subsets' endpoint modes
/// differ.
constexpr int EndpointBitsOf(const AstcWeightMode& mode, int subsets, bool is_mixed = false) {
  const int header = subsets == 1 ? 17 : is_mixed ? 25 + 3 * subsets : 29;
  return 128 - header - mode.Bits() - (mode.planes == 2 ? 2 : 0);
}

/// The fields of a block that is not solid.
struct AstcBlock {
  std::uint16_t mode_bits = 0;
  std::uint16_t partition = 0;  ///< With several subsets, this is the seed of their pattern, below 1024.
  std::uint8_t subsets = 1;
  std::uint8_t second_plane_channel = 0;

  /// The counts of values of two subsets differ by at most two.
  std::array<AstcEndpointMode, 4> endpoint_modes{};

  /// Each subset's values in turn. They are from 0 to 255, and each is a level of `EndpointRangeOf`.
  std::array<std::uint8_t, kMostAstcEndpointValues> endpoints{};

  /// Row by row, with the two planes alternating. They are from 0 to 64, and each is a level of the mode's
  /// range.
  std::array<std::uint8_t, kMostAstcWeights> weights{};
};

/// `block` must have a legal mode.
const AstcWeightMode& WeightModeOfLegal(const AstcBlock& block);

/// Returns true if the block's grid of weights has no more columns or rows than a block of this side.
inline bool FitsSide(const AstcBlock& block, int side) {
  const AstcWeightMode& mode = WeightModeOfLegal(block);
  return mode.width <= side && mode.height <= side;
}

/// Returns nothing if the block is illegal because its endpoint values do not fit.
std::optional<AstcRange> EndpointRangeOf(const AstcBlock& block);

/// `block` must be legal. Unused bits are zero.
void PackAstcBlock(const AstcBlock& block, std::span<std::uint8_t, kAstcBlockSize> out);

/// Returns nothing for a solid block, and for one that is illegal at every block size. Packing the result
/// gives the same bytes only if they are spelled as `PackAstcBlock` spells them.
std::optional<AstcBlock> UnpackAstcBlock(std::span<const std::uint8_t, kAstcBlockSize> bytes);

/// Writes a block of one colour. The channels are fractions of 65535, or halves if `is_hdr`.
void PackSolidAstcBlock(const std::array<std::uint16_t, 4>& color, bool is_hdr,
                        std::span<std::uint8_t, kAstcBlockSize> out);

}  // namespace galley
