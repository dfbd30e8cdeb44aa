// The ranges that ASTC quantises its weights and endpoint values to, as the Khronos Data Format Specification
// defines them. A value is stored as some low bits, and in most ranges also a digit of base 3 or 5.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace galley {

/// A range is named for its number of levels. Weights have 2 to 32 levels, and endpoint values 6 to 256.
enum class AstcRange : std::uint8_t {
  // clang-format off
  k2, k3, k4, k5, k6, k8, k10, k12, k16, k20, k24, k32, k40, k48, k64, k80, k96, k128, k160, k192, k256
  // clang-format on
};
inline constexpr std::size_t kAstcRangeCount = 21;
inline constexpr std::size_t kAstcWeightRangeCount = 12;

/// Returns 1 for a range of plain bits, and otherwise 3 or 5.
constexpr int DigitBaseOf(AstcRange range) {
  return range == AstcRange::k2 ? 1 : std::array{5, 3, 1}[static_cast<std::size_t>(range) % 3];
}

constexpr int LowBitsOf(AstcRange range) {
  const int number = static_cast<int>(range);
  return range == AstcRange::k2 ? 1 : number / 3 + std::array{-1, 0, 2}[static_cast<std::size_t>(number % 3)];
}

constexpr int LevelsOf(AstcRange range) {
  return DigitBaseOf(range) << LowBitsOf(range);
}

/// Returns the bits that `count` values take. Five digits of base 3 share 8 bits, and three of base 5
/// share 7.
constexpr int SequenceBits(AstcRange range, int count) {
  const int base = DigitBaseOf(range);
  return count * LowBitsOf(range) + (base == 3 ? (8 * count + 4) / 5 : base == 5 ? (7 * count + 2) / 3 : 0);
}

/// Returns the finest range in which `count` endpoint values fit into `bits`, or nothing if ASTC allows none.
std::optional<AstcRange> EndpointRangeFor(int count, int bits);

/// In the lower half of a range, the level of rank `digit + group * base` is `digit * per_digit + group *
/// per_group`, rounded down. The upper half mirrors the lower.
struct AstcLevelSteps {
  float per_digit = 0;
  float per_group = 0;
};

/// What the levels of one range stand for: weights from 0 to 64, or endpoint values from 0 to 255. A code is
/// the number that a block stores, and a rank is a level's place in order of value.
struct AstcLevels {
  AstcLevelSteps steps;
  std::array<std::uint8_t, 256> value_of_code{};
  std::array<std::uint8_t, 256> value_of_rank{};

  /// These two give the nearest level for a value that is not one.
  std::array<std::uint8_t, 256> code_of_value{};
  std::array<std::uint8_t, 256> rank_of_value{};
};

const AstcLevels& WeightLevels(AstcRange range);
const AstcLevels& EndpointLevels(AstcRange range);

}  // namespace galley
