#include "formats/astc/ranges.h"

#include <algorithm>
#include <cassert>
#include <span>

namespace galley {
namespace {

/// The steps of a range of plain bits repeat those bits until they fill the value.
constexpr AstcLevelSteps PlainSteps(AstcRange range, float end) {
  const float step = end / static_cast<float>(LevelsOf(range) - 1);
  return {step, step * static_cast<float>(DigitBaseOf(range))};
}

AstcLevels MakeLevels(AstcRange range, AstcLevelSteps steps, int top) {
  AstcLevels levels = {steps};
  const int count = LevelsOf(range);
  const int base = DigitBaseOf(range);
  const int bits = LowBitsOf(range);
  std::array<std::uint8_t, 256> code_of_rank{};
  for (int rank = 0; rank < count; ++rank) {
    // A code's lowest bit mirrors the value, and its digit counts less than its other low bits do.
    const int lower_rank = std::min(rank, count - 1 - rank);
    const int digit = lower_rank % base;
    const int group = lower_rank / base;
    const auto lower = static_cast<int>(static_cast<float>(digit) * steps.per_digit +
                                        static_cast<float>(group) * steps.per_group);
    const bool is_mirrored = rank != lower_rank;
    const int code = base == 1 || bits == 0 ? rank : digit << bits | group << 1 | (is_mirrored ? 1 : 0);
    const auto value = static_cast<std::uint8_t>(is_mirrored ? top - lower : lower);
    levels.value_of_code[static_cast<std::size_t>(code)] = value;
    levels.value_of_rank[static_cast<std::size_t>(rank)] = value;
    code_of_rank[static_cast<std::size_t>(rank)] = static_cast<std::uint8_t>(code);
  }
  std::uint8_t rank = 0;
  for (int value = 0; value < 256; ++value) {
    if (rank + 1 < count && 2 * value > levels.value_of_rank[rank] + levels.value_of_rank[rank + 1U]) ++rank;
    levels.rank_of_value[static_cast<std::size_t>(value)] = rank;
    levels.code_of_value[static_cast<std::size_t>(value)] = code_of_rank[rank];
  }
  return levels;
}

/// `threes` and `fives` have the steps of the ranges with those digits, from the one with one low bit on.
template <std::size_t Count>
std::array<AstcLevels, Count> MakeAllLevels(AstcRange first, int top, std::span<const AstcLevelSteps> threes,
                                            std::span<const AstcLevelSteps> fives) {
  std::array<AstcLevels, Count> all;
  for (auto number = static_cast<std::size_t>(first); number < Count; ++number) {
    const auto range = static_cast<AstcRange>(number);
    const auto bits = static_cast<std::size_t>(LowBitsOf(range));
    const AstcLevelSteps steps = DigitBaseOf(range) == 1 || bits == 0
                                     ? PlainSteps(range, top == 64 ? 64 : 256)
                                     : (DigitBaseOf(range) == 3 ? threes : fives)[bits - 1];
    all[number] = MakeLevels(range, steps, top);
  }
  return all;
}

// These are a quarter of the columns C and B of the specification's tables for unquantisation, where each bit
// pattern B is read as a multiple of the bits that it repeats.
constexpr auto kWeightThrees =
    std::to_array<AstcLevelSteps>({{12.5F, 37.5F}, {5.75F, 17.25F}, {2.75F, 8.25F}});
constexpr auto kWeightFives = std::to_array<AstcLevelSteps>({{7, 35}, {3.25F, 16.5F}});
constexpr auto kEndpointThrees = std::to_array<AstcLevelSteps>(
    {{51, 153}, {23.25F, 69.5F}, {11, 33.25F}, {5.5F, 16.25F}, {2.75F, 8.0625F}, {1.25F, 4.015625F}});
constexpr auto kEndpointFives = std::to_array<AstcLevelSteps>(
    {{28.25F, 141.25F}, {13.5F, 67}, {6.5F, 32.625F}, {3.25F, 16.125F}, {1.5F, 8.03125F}});

/// For each number of pairs of endpoint values and each number of bits, this has the finest range that fits.
constexpr auto kFinestRanges = [] {
  std::array<std::array<AstcRange, 128>, 10> table{};
  for (std::size_t pairs = 1; pairs < table.size(); ++pairs) {
    for (std::size_t number = 0; number < kAstcRangeCount; ++number) {
      const auto range = static_cast<AstcRange>(number);
      for (int bits = SequenceBits(range, 2 * static_cast<int>(pairs)); bits < 128; ++bits)
        table[pairs][static_cast<std::size_t>(bits)] = range;
    }
  }
  return table;
}();

}  // namespace

std::optional<AstcRange> EndpointRangeFor(int count, int bits) {
  assert(count % 2 == 0 && bits < 128);
  if (count > 18 || bits < 0) return std::nullopt;
  const AstcRange range = kFinestRanges[static_cast<std::size_t>(count / 2)][static_cast<std::size_t>(bits)];
  return range >= AstcRange::k6 ? std::optional(range) : std::nullopt;
}

const AstcLevels& WeightLevels(AstcRange range) {
  assert(range <= AstcRange::k32);
  static const auto all =
      MakeAllLevels<kAstcWeightRangeCount>(AstcRange::k2, 64, kWeightThrees, kWeightFives);
  return all[static_cast<std::size_t>(range)];
}

const AstcLevels& EndpointLevels(AstcRange range) {
  assert(range >= AstcRange::k6);
  static const auto all = MakeAllLevels<kAstcRangeCount>(AstcRange::k6, 255, kEndpointThrees, kEndpointFives);
  return all[static_cast<std::size_t>(range)];
}

}  // namespace galley
