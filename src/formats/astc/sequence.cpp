#include "formats/astc/sequence.h"

#include <algorithm>

namespace galley {
namespace {

/// Values are stored in groups. The digits of a group are packed into one number, and a piece of that number
/// follows each value's low bits.
template <std::size_t Size>
struct Grouping {
  unsigned base;
  std::array<unsigned, Size + 1> piece_starts;
  std::array<std::uint8_t, 256> digits_of_packed{};  ///< The digits are one number, with the first lowest.
  std::array<std::uint8_t, 256> packed_of_digits{};
};

constexpr unsigned UnpackThrees(unsigned packed) {
  unsigned low = packed & 31U;
  unsigned high = (packed >> 5U & 3U) == 3 ? (packed >> 7U) + 6 : (packed >> 5U & 3U) + 3 * (packed >> 7U);
  if ((packed >> 2U & 7U) == 7) {
    low = packed >> 5U << 2U | (packed & 3U);
    high = 8;
  }
  const auto digit = [](unsigned two_bits) { return std::min(two_bits & 3U, 2U); };
  if ((low & 3U) == 3) return digit(low >> 2U) + 3 * (low >> 4U) + 18 + 27 * high;
  if ((low >> 2U & 3U) == 3) return (low & 3U) + 24 + 27 * high;
  return (low & 3U) + 3 * (low >> 2U & 3U) + 9 * (low >> 4U) + 27 * high;
}

constexpr unsigned UnpackFives(unsigned packed) {
  unsigned low = packed & 31U;
  unsigned high = packed >> 5U;
  if ((packed >> 1U & 3U) == 3) {
    if (high == 0) return 24 + 25 * (packed % 2 == 1 ? 4 : low >> 3U);
    low = (low & 0b11001U) | (~high & 3U) << 1U;
    high = 4;
  }
  return ((low & 7U) == 5 ? (low >> 3U) + 20 : (low & 7U) + 5 * (low >> 3U)) + 25 * high;
}

/// Of several spellings the least is written, since a last group that is not full leaves out its high bits.
template <std::size_t Size>
constexpr Grouping<Size> WithTables(Grouping<Size> grouping, unsigned (*unpack)(unsigned)) {
  for (unsigned packed = 1U << grouping.piece_starts[Size]; packed-- > 0;) {
    grouping.digits_of_packed[packed] = static_cast<std::uint8_t>(unpack(packed));
    grouping.packed_of_digits[unpack(packed)] = static_cast<std::uint8_t>(packed);
  }
  return grouping;
}

constexpr Grouping<5> kThrees = WithTables<5>({3, {0, 2, 4, 5, 7, 8}}, UnpackThrees);
constexpr Grouping<3> kFives = WithTables<3>({5, {0, 3, 5, 7}}, UnpackFives);
constexpr Grouping<4> kPlainBits = {1, {}};

template <std::size_t Size>
inline void WriteGroups(const Grouping<Size>& grouping, unsigned low_bits, const AstcLevels& levels,
                        const std::uint8_t* values, unsigned count, unsigned start, AstcBits& out) {
  AstcBits bits = out;
  for (unsigned first = 0; first < count; first += Size) {
    std::uint64_t group = 0;
    unsigned digits = 0;
    for (unsigned i = Size; i-- > 0;) {
      const unsigned code =
          levels.code_of_value[values[std::min(first + i, count - 1)]] * (first + i < count ? 1U : 0U);
      digits = digits * grouping.base + (code >> low_bits);
      group |= std::uint64_t{code & ((1U << low_bits) - 1)} << (i * low_bits + grouping.piece_starts[i]);
    }
    const std::uint64_t packed = grouping.packed_of_digits[digits];
    for (unsigned i = 0; i < Size; ++i) {
      const unsigned piece = (1U << grouping.piece_starts[i + 1]) - (1U << grouping.piece_starts[i]);
      group |= (packed & piece) << ((i + 1) * low_bits);
    }
    bits.Add(group, static_cast<int>(start));
    start += static_cast<unsigned>(Size) * low_bits + grouping.piece_starts[Size];
  }
  out = bits;
}

template <std::size_t Size>
void ReadGroups(const Grouping<Size>& grouping, int low_bits, const AstcLevels& levels, const AstcBits& bits,
                int start, std::span<std::uint8_t> values) {
  for (std::size_t first = 0; first < values.size(); first += Size) {
    const std::span group = values.subspan(first, std::min(Size, values.size() - first));
    std::uint64_t packed = 0;
    for (std::size_t i = 0; i < group.size(); ++i) {
      const auto piece_bits = static_cast<int>(grouping.piece_starts[i + 1] - grouping.piece_starts[i]);
      group[i] = static_cast<std::uint8_t>(bits.Read(start, low_bits));
      packed |= bits.Read(start + low_bits, piece_bits) << grouping.piece_starts[i];
      start += low_bits + piece_bits;
    }
    unsigned digits = grouping.digits_of_packed[packed];
    for (std::uint8_t& value : group) {
      value = levels.value_of_code[digits % grouping.base << low_bits | value];
      digits /= grouping.base;
    }
  }
}

std::uint64_t Reversed(std::uint64_t word) {
  std::uint64_t mask = 0xffff'ffffU;
  for (unsigned width = 32; width > 0; width /= 2, mask ^= mask << width)
    word = (word & mask) << width | (word >> width & mask);
  return word;
}

}  // namespace

void AstcBits::Reverse() {
  words = {Reversed(words[1]), Reversed(words[0])};
}

void WriteSequence(AstcRange range, const AstcLevels& levels, const std::uint8_t* values, int count,
                   int start, AstcBits& bits) {
  const auto write = [&](const auto& grouping) {
    WriteGroups(grouping, static_cast<unsigned>(LowBitsOf(range)), levels, values,
                static_cast<unsigned>(count), static_cast<unsigned>(start), bits);
  };
  const int base = DigitBaseOf(range);
  base == 3 ? write(kThrees) : base == 5 ? write(kFives) : write(kPlainBits);
}

void ReadSequence(AstcRange range, const AstcLevels& levels, const AstcBits& bits, int start,
                  std::span<std::uint8_t> values) {
  const auto read = [&](const auto& grouping) {
    ReadGroups(grouping, LowBitsOf(range), levels, bits, start, values);
  };
  const int base = DigitBaseOf(range);
  base == 3 ? read(kThrees) : base == 5 ? read(kFives) : read(kPlainBits);
}

}  // namespace galley
