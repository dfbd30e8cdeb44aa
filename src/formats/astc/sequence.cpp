#include "formats/astc/sequence.h"

#include <algorithm>
#include <cstring>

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

/// A few sets of digits have several spellings. The greatest is written, because astcenc writes that one, and
/// the pak codec pays extra for a block that is spelled otherwise than here.
template <std::size_t Size>
constexpr Grouping<Size> WithTables(Grouping<Size> grouping, unsigned (*unpack)(unsigned)) {
  for (unsigned packed = 0; packed < 1U << grouping.piece_starts[Size]; ++packed) {
    grouping.digits_of_packed[packed] = static_cast<std::uint8_t>(unpack(packed));
    grouping.packed_of_digits[unpack(packed)] = static_cast<std::uint8_t>(packed);
  }
  return grouping;
}

constexpr Grouping<5> kThrees = WithTables<5>({3, {0, 2, 4, 5, 7, 8}}, UnpackThrees);
constexpr Grouping<3> kFives = WithTables<3>({5, {0, 3, 5, 7}}, UnpackFives);
constexpr Grouping<5> kPlainBits = {1, {}};

/// Writes the sequences of one range, whose values are at most `Top`. Ranges differ only in the tables, so
/// blocks of mixed ranges cause few mispredicted branches.
template <std::size_t Top>
class SequenceWriter {
 public:
  void Prepare(AstcRange range, const AstcLevels& levels) {
    const int base = DigitBaseOf(range);
    const auto low_bits = static_cast<unsigned>(LowBitsOf(range));
    base == 3   ? Fill(kThrees, low_bits, levels)
    : base == 5 ? Fill(kFives, low_bits, levels)
                : Fill(kPlainBits, low_bits, levels);
  }

  /// Returns the sequence of the first `count` values, from bit 0 on.
  template <std::size_t Capacity>
  AstcBits Write(const std::array<std::uint8_t, Capacity>& values, std::size_t count) const {
    assert(count > 0 && count <= Capacity && std::ranges::max(std::span(values).first(count)) <= Top);
    // The last group is filled up with the value 0, which has the code 0 in every range.
    std::array<std::uint8_t, Capacity + kPadding> padded;
    std::memcpy(padded.data(), values.data(), Capacity);
    std::memset(&padded[count], 0, kPadding);
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    for (int first = last_group_starts_[count]; first >= 0; first -= group_size_) {
      const std::uint8_t* const group = padded.data() + first;
      const std::uint64_t sum = terms_[0][group[0]] + terms_[1][group[1]] + terms_[2][group[2]] +
                                terms_[3][group[3]] + terms_[4][group[4]];
      high = high << group_bits_ | low >> (64 - group_bits_);
      low = low << group_bits_ | sum >> 8U | pieces_[sum & 255U];
    }
    return {{low, high}};
  }

 private:
  static constexpr std::size_t kLargestGroup = 5;

  /// Groups of zeros add nothing. Writing at least this many groups gives most sequences of endpoint values
  /// the same number, so that the end of the loop is predicted.
  static constexpr std::size_t kFewestGroups = 3;
  static constexpr std::size_t kPadding = kFewestGroups * kLargestGroup + 1;

  template <std::size_t Size>
  void Fill(const Grouping<Size>& grouping, unsigned low_bits, const AstcLevels& levels) {
    group_size_ = Size;
    group_bits_ = static_cast<unsigned>(Size) * low_bits + grouping.piece_starts[Size];
    for (std::size_t count = 1; count < last_group_starts_.size(); ++count)
      last_group_starts_[count] =
          static_cast<std::uint8_t>(std::max((count - 1) / Size, kFewestGroups - 1) * Size);
    for (unsigned i = 0, power = 1; i < Size; ++i, power *= grouping.base) {
      for (std::size_t value = 0; value <= Top; ++value) {
        const std::uint64_t code = levels.code_of_value[value];
        terms_[i][value] = (code & ((1U << low_bits) - 1)) << (8 + i * low_bits + grouping.piece_starts[i]) |
                           (code >> low_bits) * power;
      }
      const std::uint64_t piece = (1U << grouping.piece_starts[i + 1]) - (1U << grouping.piece_starts[i]);
      for (std::size_t digits = 0; digits < pieces_.size(); ++digits)
        pieces_[digits] |= (grouping.packed_of_digits[digits] & piece) << ((i + 1) * low_bits);
    }
  }

  int group_size_ = 0;
  unsigned group_bits_ = 0;
  std::array<std::uint8_t, kMostAstcWeights + 1> last_group_starts_{};

  /// What a value adds to its group at each place: its share of the group's digits in the lowest byte, and
  /// its low bits above that. A place that the group lacks adds nothing.
  std::array<std::array<std::uint64_t, Top + 1>, kLargestGroup> terms_{};

  /// For a group's digits, the pieces of their packed number, each in its place.
  std::array<std::uint64_t, 256> pieces_{};
};

/// The tables are too large for a small thread's stack, so they are filled where they stay.
struct SequenceWriters {
  static constexpr auto kFirstForEndpoints = static_cast<std::size_t>(AstcRange::k6);

  SequenceWriters() {
    for (std::size_t number = 0; number < kAstcRangeCount; ++number) {
      const auto range = static_cast<AstcRange>(number);
      if (number < weights.size()) weights[number].Prepare(range, WeightLevels(range));
      if (number >= kFirstForEndpoints)
        endpoints[number - kFirstForEndpoints].Prepare(range, EndpointLevels(range));
    }
  }

  std::array<SequenceWriter<64>, kAstcWeightRangeCount> weights;
  std::array<SequenceWriter<255>, kAstcRangeCount - kFirstForEndpoints> endpoints;
};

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

template <unsigned Width>
std::uint64_t WithFieldsSwapped(std::uint64_t word) {
  constexpr std::uint64_t kEvenFields = ~std::uint64_t{0} / ((std::uint64_t{1} << Width) + 1);
  return (word & kEvenFields) << Width | (word >> Width & kEvenFields);
}

inline std::uint64_t Reversed(std::uint64_t word) {
  // Compilers turn the three widest swaps into one instruction.
  word = WithFieldsSwapped<8>(WithFieldsSwapped<16>(WithFieldsSwapped<32>(word)));
  return WithFieldsSwapped<1>(WithFieldsSwapped<2>(WithFieldsSwapped<4>(word)));
}

}  // namespace

void AstcBits::Reverse() {
  words = {Reversed(words[1]), Reversed(words[0])};
}

AstcBits WriteSequences(const AstcBlock& block, const AstcSequenceLayout& layout) {
  assert(layout.endpoint_range >= AstcRange::k6 && layout.endpoints_start > 0 && layout.endpoints_start < 64);
  static const SequenceWriters writers;
  const AstcBits weights = writers.weights[static_cast<std::size_t>(layout.weight_range)].Write(
      block.weights, static_cast<std::size_t>(layout.weight_count));
  const auto [low, high] =
      writers.endpoints[static_cast<std::size_t>(layout.endpoint_range) - SequenceWriters::kFirstForEndpoints]
          .Write(block.endpoints, static_cast<std::size_t>(layout.value_count))
          .words;
  const int start = layout.endpoints_start;
  return {{Reversed(weights.words[1]) | low << start,
           Reversed(weights.words[0]) | high << start | low >> (64 - start)}};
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
