#include "formats/astc/texels.h"

#include <cassert>

namespace galley {
namespace {

/// The specification's function `hash52`.
std::uint32_t Scrambled(std::uint32_t value) {
  value ^= value >> 15U;
  value *= (1U - (1U << 17U)) * (1U + (1U << 7U)) * (1U + (1U << 4U));
  value ^= value >> 5U;
  value *= 1U + (1U << 16U);
  value ^= value >> 7U;
  value ^= value >> 3U;
  value ^= value << 6U;
  return value ^ value >> 17U;
}

}  // namespace

AstcPartition::AstcPartition(int seed, int subsets, int texels_in_block) {
  assert(seed >= 0 && seed < 1024 && subsets >= 2 && subsets <= 4);
  const std::uint32_t random = Scrambled(static_cast<std::uint32_t>(seed + 1024 * (subsets - 1)));
  const int own_shift = seed / 2 % 2 == 1 ? 4 : 5;
  const int common_shift = subsets == 3 ? 6 : 5;
  const auto slope = [&](int nibble, bool has_own_shift) {
    const auto root = static_cast<int>(random >> (4 * nibble) & 15U);
    return (root * root >> (has_own_shift ? own_shift : common_shift)) * (texels_in_block < 31 ? 2 : 1);
  };
  for (int subset = 0; subset < subsets; ++subset) {
    ramps_[static_cast<std::size_t>(subset)] = {slope(2 * subset, seed % 2 == 1),
                                                slope(2 * subset + 1, seed % 2 == 0),
                                                static_cast<int>(random >> (14 - 4 * subset) & 63U)};
  }
}

}  // namespace galley
