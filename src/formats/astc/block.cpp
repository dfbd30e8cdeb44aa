#include "formats/astc/block.h"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "formats/astc/sequence.h"

namespace galley {
namespace {

constexpr std::size_t kModeCount = 2048;

/// The specification's table of 2D block modes. A mode that is not legal has a width of zero.
constexpr AstcWeightMode ReadMode(int bits) {
  const int a = bits >> 5 & 3;
  const int b = bits >> 7 & 3;
  const bool has_range_first = (bits & 3) != 0;
  const int range = (has_range_first ? bits & 3 : bits >> 2 & 3) << 1 | (bits >> 4 & 1);
  int flags = bits >> 9;
  std::array<int, 2> grid{};
  if (has_range_first) {
    const std::array<int, 2> last = b < 2 ? std::array{a + 2, b + 6} : std::array{b, a + 2};
    grid = std::array<std::array<int, 2>, 4>{
        {{b + 4, a + 2}, {b + 8, a + 2}, {a + 2, b + 8}, last}}[static_cast<std::size_t>(bits >> 2 & 3)];
  } else if (b == 2) {
    grid = {a + 6, flags + 6};
    flags = 0;
  } else if (b < 2) {
    grid = b == 0 ? std::array{12, a + 2} : std::array{a + 2, 12};
  } else if (a < 2) {
    grid = a == 0 ? std::array{6, 10} : std::array{10, 6};
  }
  if (range < 2) return {};
  const AstcWeightMode mode = {static_cast<std::uint8_t>(grid[0]), static_cast<std::uint8_t>(grid[1]),
                               static_cast<std::uint8_t>(1 + flags / 2),
                               static_cast<AstcRange>(range - 2 + flags % 2 * 6)};
  return mode.Count() <= kMostAstcWeights && mode.Bits() >= 24 && mode.Bits() <= 96 ? mode : AstcWeightMode{};
}

struct KnownMode {
  AstcWeightMode mode;
  std::uint8_t weight_bits = 0;
};

constexpr auto kModes = [] {
  std::array<KnownMode, kModeCount> modes{};
  for (std::size_t bits = 0; bits < kModeCount; ++bits) {
    const AstcWeightMode mode = ReadMode(static_cast<int>(bits));
    modes[bits] = {mode, static_cast<std::uint8_t>(mode.Bits())};
  }
  return modes;
}();

/// Where the fields that follow a block's header lie.
struct FieldLayout {
  int value_count = 0;
  bool is_mixed = false;
  int endpoints_start = 0;
  int endpoints_end = 0;  ///< The channel of a second plane starts here, and then come more endpoint modes.
};

inline FieldLayout LayoutOf(const AstcBlock& block, bool is_spelled_mixed = false) {
  FieldLayout layout = {.is_mixed = is_spelled_mixed, .endpoints_start = block.subsets == 1 ? 17 : 29};
  for (std::size_t subset = 0; subset < block.subsets; ++subset) {
    layout.value_count += ValueCountOf(block.endpoint_modes[subset]);
    layout.is_mixed |= block.endpoint_modes[subset] != block.endpoint_modes[0];
  }
  const KnownMode& known = kModes[block.mode_bits];
  layout.endpoints_end =
      128 - known.weight_bits - (layout.is_mixed ? 3 * block.subsets - 4 : 0) - 2 * (known.mode.planes - 1);
  return layout;
}

std::optional<AstcRange> RangeOf(const FieldLayout& layout) {
  return EndpointRangeFor(layout.value_count, layout.endpoints_end - layout.endpoints_start);
}

/// Endpoint modes that differ are stored as their lower class, then a bit for each subset that has the class
/// above, then each subset's mode within its class.
std::uint64_t MixedModeField(const AstcBlock& block) {
  const std::span modes = std::span(block.endpoint_modes).first(block.subsets);
  const unsigned lower = std::min(static_cast<unsigned>(std::ranges::min(modes)) / 4, 2U);
  std::uint64_t field = lower + 1;
  for (std::size_t subset = 0; subset < modes.size(); ++subset) {
    const auto mode = static_cast<std::uint64_t>(modes[subset]);
    assert(mode / 4 - lower < 2);
    field |= (mode / 4 - lower) << (2 + subset) | mode % 4 << (2 + modes.size() + 2 * subset);
  }
  return field;
}

}  // namespace

std::optional<AstcWeightMode> WeightModeOf(std::uint16_t mode_bits) {
  assert(mode_bits < kModeCount);
  const AstcWeightMode& mode = kModes[mode_bits].mode;
  return mode.width != 0 ? std::optional(mode) : std::nullopt;
}

const AstcWeightMode& WeightModeOfLegal(const AstcBlock& block) {
  assert(WeightModeOf(block.mode_bits));
  return kModes[block.mode_bits].mode;
}

std::optional<std::uint16_t> ModeBitsOf(const AstcWeightMode& mode) {
  const auto place = std::ranges::find(kModes, mode, &KnownMode::mode) - kModes.begin();
  return place < std::ssize(kModes) ? std::optional(static_cast<std::uint16_t>(place)) : std::nullopt;
}

std::optional<AstcRange> EndpointRangeOf(const AstcBlock& block) {
  return RangeOf(LayoutOf(block));
}

void PackAstcBlock(const AstcBlock& block, std::span<std::uint8_t, kAstcBlockSize> out) {
  const AstcWeightMode& mode = kModes[block.mode_bits].mode;
  const FieldLayout layout = LayoutOf(block);
  const std::optional<AstcRange> range = RangeOf(layout);
  assert(mode.width != 0 && range && block.subsets + mode.planes <= 5);
  AstcBits bits =
      WriteSequences(block, {mode.range, *range, mode.Count(), layout.value_count, layout.endpoints_start});

  std::uint64_t fields = static_cast<std::uint64_t>(block.endpoint_modes[0]);
  if (block.subsets > 1) {
    const std::uint64_t modes = layout.is_mixed ? MixedModeField(block) : fields << 2U;
    fields = block.partition | (modes & 63U) << 10U;
    bits.Add(modes >> 6U, layout.endpoints_end + 2 * (mode.planes - 1));
  }
  bits.Add(block.mode_bits | (block.subsets - 1U) << 11U | fields << 13U, 0);
  if (mode.planes == 2) bits.Add(block.second_plane_channel, layout.endpoints_end);
  std::memcpy(out.data(), &bits, kAstcBlockSize);
}

std::optional<AstcBlock> UnpackAstcBlock(std::span<const std::uint8_t, kAstcBlockSize> bytes) {
  AstcBits bits;
  std::memcpy(&bits.words, bytes.data(), kAstcBlockSize);
  AstcBlock block = {.mode_bits = static_cast<std::uint16_t>(bits.Read(0, 11)),
                     .subsets = static_cast<std::uint8_t>(bits.Read(11, 2) + 1)};
  const auto& [mode, weight_bits] = kModes[block.mode_bits];
  if (mode.width == 0 || block.subsets + mode.planes > 5) return std::nullopt;

  const bool is_spelled_mixed = block.subsets > 1 && bits.Read(23, 2) != 0;
  if (block.subsets > 1) block.partition = static_cast<std::uint16_t>(bits.Read(13, 10));
  for (std::size_t subset = 0; subset < block.subsets; ++subset) {
    std::uint64_t number = bits.Read(block.subsets == 1 ? 13 : 25, 4);
    if (is_spelled_mixed) {
      const int more = 3 * block.subsets - 4;
      const std::uint64_t field = bits.Read(23, 6) | bits.Read(128 - weight_bits - more, more) << 6U;
      number = 4 * (field % 4 - 1 + (field >> (2 + subset) & 1U)) +
               (field >> (2 + block.subsets + 2 * subset) & 3U);
    }
    block.endpoint_modes[subset] = static_cast<AstcEndpointMode>(number);
  }
  // `AstcBlock` cannot describe equal modes that are spelled as mixed ones, where that costs a coarser range.
  const FieldLayout layout = LayoutOf(block, is_spelled_mixed);
  const std::optional<AstcRange> range = RangeOf(layout);
  if (!range || range != EndpointRangeOf(block)) return std::nullopt;

  if (mode.planes == 2)
    block.second_plane_channel = static_cast<std::uint8_t>(bits.Read(layout.endpoints_end, 2));
  ReadSequence(*range, EndpointLevels(*range), bits, layout.endpoints_start,
               std::span(block.endpoints).first(static_cast<std::size_t>(layout.value_count)));
  bits.Reverse();
  ReadSequence(mode.range, WeightLevels(mode.range), bits, 0,
               std::span(block.weights).first(static_cast<std::size_t>(mode.Count())));
  return block;
}

void PackSolidAstcBlock(const std::array<std::uint16_t, 4>& color, bool is_hdr,
                        std::span<std::uint8_t, kAstcBlockSize> out) {
  // The bits that are set after the mode say that the block promises nothing about its neighbours.
  const std::uint64_t header = is_hdr ? 0xffff'ffff'ffff'fffcU : 0xffff'ffff'ffff'fdfcU;
  std::memcpy(out.data(), &header, sizeof(header));
  std::memcpy(&out[sizeof(header)], color.data(), sizeof(color));
}

}  // namespace galley
