#include "formats/astc/decoder.h"

#include "formats/astc/texels.h"

namespace galley {
namespace {

/// The infills of all grids that fit one side.
template <int Side>
struct SideInfills {
  static constexpr std::size_t NumberOf(int width, int height) {
    return static_cast<std::size_t>((height - 2) * (Side - 1) + width - 2);
  }

  SideInfills() {
    for (int height = 2; height <= Side; ++height) {
      for (int width = 2; width <= Side; ++width) {
        for (int texel = 0; texel < Side * Side; ++texel)
          all[NumberOf(width, height)][static_cast<std::size_t>(texel)] = InfillAt(texel, width, height);
      }
    }
  }

  static AstcTexelInfill InfillAt(int texel, int width, int height) {
    const AstcGridPlace x = GridPlaceOf(texel % Side, Side, width);
    const AstcGridPlace y = GridPlaceOf(texel / Side, Side, height);
    const std::array<int, 4> shares = InfillShares(x, y);
    const std::array<int, 4> steps = {0, 1, width, width + 1};
    AstcTexelInfill infill;
    for (std::size_t i = 0; i < shares.size(); ++i) {
      infill.weights[i] =
          static_cast<std::uint8_t>(y.index * width + x.index + (shares[i] > 0 ? steps[i] : 0));
      infill.shares[i] = static_cast<std::uint8_t>(shares[i]);
    }
    return infill;
  }

  static const AstcTexels<AstcTexelInfill>& Of(const AstcWeightMode& mode) {
    static const SideInfills infills;
    return infills.all[NumberOf(mode.width, mode.height)];
  }

  std::array<AstcTexels<AstcTexelInfill>, (Side - 1) * (Side - 1)> all;
};

}  // namespace

const AstcTexels<AstcTexelInfill>& InfillOf(const AstcWeightMode& mode, int side) {
  assert((side == 4 || side == 5 || side == 6 || side == 8) && mode.width <= side && mode.height <= side);
  return side == 4   ? SideInfills<4>::Of(mode)
         : side == 5 ? SideInfills<5>::Of(mode)
         : side == 6 ? SideInfills<6>::Of(mode)
                     : SideInfills<8>::Of(mode);
}

AstcTexels<std::uint8_t> SubsetsOfTexels(const AstcBlock& block, int side) {
  AstcTexels<std::uint8_t> subsets{};
  if (block.subsets == 1) return subsets;
  const AstcPartition partition(block.partition, block.subsets, side * side);
  std::uint8_t* next = subsets.data();
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) *next++ = static_cast<std::uint8_t>(partition.SubsetAt(x, y));
  }
  return subsets;
}

AstcTexels<std::uint8_t> WeightsOfTexels(const AstcBlock& block, std::size_t plane, int side) {
  const AstcWeightMode mode = WeightModeOfLegal(block);
  const AstcTexels<AstcTexelInfill>& infill = InfillOf(mode, side);
  AstcTexels<std::uint8_t> weights{};
  for (std::size_t texel = 0; texel < static_cast<std::size_t>(side) * static_cast<std::size_t>(side);
       ++texel) {
    int sum = 8;
    for (std::size_t i = 0; i < 4; ++i)
      sum += infill[texel].shares[i] * block.weights[infill[texel].weights[i] * mode.planes + plane];
    weights[texel] = static_cast<std::uint8_t>(sum >> 4);
  }
  return weights;
}

AstcTexels<AstcColor> DecodeAstcTexels(const AstcBlock& block, int side) {
  const AstcLines lines = LinesOf(block);
  const AstcTexels<std::uint8_t> subsets = SubsetsOfTexels(block, side);
  const std::size_t count = static_cast<std::size_t>(side) * static_cast<std::size_t>(side);
  AstcTexels<AstcColor> texels{};
  const AstcTexels<std::uint8_t> first = WeightsOfTexels(block, 0, side);
  for (std::size_t texel = 0; texel < count; ++texel)
    texels[texel] = ColorAt(lines[subsets[texel]], first[texel]);
  if (WeightModeOfLegal(block).planes == 1) return texels;
  const AstcTexels<std::uint8_t> second = WeightsOfTexels(block, 1, side);
  const std::size_t channel = block.second_plane_channel;
  for (std::size_t texel = 0; texel < count; ++texel)
    texels[texel][channel] = ColorAt(lines[subsets[texel]], second[texel])[channel];
  return texels;
}

}  // namespace galley
