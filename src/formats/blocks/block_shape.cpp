#include "formats/blocks/block_shape.h"

#include <cassert>
#include <span>

#include "formats/blocks/bc6h_format.h"

namespace galley {
namespace {

constexpr std::uint8_t ToByte(int value) {
  return static_cast<std::uint8_t>(value);
}

constexpr ModeTable TableOf(std::span<const BlockShape> modes) {
  ModeTable table = {static_cast<int>(modes.size()),
                     4 - static_cast<int>(std::ranges::count(modes[0].endpoint_bits, 0))};
  for (std::size_t mode = 0; mode < modes.size(); ++mode) {
    const auto words = std::bit_cast<std::array<std::int32_t, 3>>(modes[mode]);
    for (std::size_t i = 0; i < words.size(); ++i) table.words[i][mode] = words[i];
  }
  return table;
}

constexpr BlockShape Bc7ShapeOf(int number, int rotation, int selector) {
  const Bc7Mode& mode = kBc7Modes[static_cast<std::size_t>(number)];
  const int parity = mode.parity == ParityBits::kNone ? 0 : 1;
  const std::uint8_t color = ToByte(mode.color_bits + parity);
  BlockShape shape = {.endpoint_bits = {color, color, color, color},
                      .weight_bits = {ToByte(mode.index_bits), ToByte(mode.second_index_bits)},
                      .subsets = ToByte(mode.subsets),
                      .parity = mode.parity,
                      .flags = mode.alpha_bits == 0 ? kOpaqueShape : std::uint8_t{0},
                      .header = ToByte((1 + 2 * (rotation + 4 * selector)) << number),
                      .header_bits = ToByte(number + 1 + mode.rotation_bits + mode.selector_bits)};
  if (selector != 0) std::swap(shape.weight_bits[0], shape.weight_bits[1]);
  if (mode.second_index_bits > 0) {
    shape.second_plane_channel = std::array<std::uint8_t, 4>{3, 1, 0, 2}[static_cast<std::size_t>(rotation)];
    shape.endpoint_bits[shape.second_plane_channel] = ToByte(mode.alpha_bits);
  }
  return shape;
}

constexpr auto kBc7Table = [] {
  std::array<BlockShape, 18> modes{};
  for (int number = 0; number < 8; ++number) {
    const Bc7Mode& mode = kBc7Modes[static_cast<std::size_t>(number)];
    for (int variant = 0; variant < 1 << (mode.rotation_bits + mode.selector_bits); ++variant)
      modes[Bc7ShapeNumber(number, variant % 4, variant / 4) / kShapesPerMode] =
          Bc7ShapeOf(number, variant % 4, variant / 4);
  }
  return TableOf(modes);
}();

constexpr auto kBc6hTable = [] {
  std::array<BlockShape, kBc6hModes.size()> modes{};
  for (std::size_t number = 0; number < modes.size(); ++number) {
    const std::uint8_t bits = ToByte(kBc6hModes[number].bits);
    const int subsets = kBc6hModes[number].Subsets();
    modes[number] = {.endpoint_bits = {bits, bits, bits, 0},
                     .weight_bits = {ToByte(5 - subsets), 0},
                     .subsets = ToByte(subsets),
                     .header = static_cast<std::uint8_t>(number)};
  }
  return TableOf(modes);
}();

/// In BC1 to BC5, each half of a block has one of two forms. The first plane's is the low bit of the mode.
template <std::size_t Modes>
constexpr auto TableOfHalves(const BlockShape& plain, std::uint8_t first_flag) {
  std::array<BlockShape, Modes> modes{};
  for (std::size_t number = 0; number < Modes; ++number) {
    modes[number] = plain;
    modes[number].flags =
        ToByte((number % 2 != 0 ? first_flag : 0) | (number / 2 != 0 ? kSecondPlaneHasExtremes : 0));
  }
  return TableOf(modes);
}

constexpr auto kBc1Table = TableOfHalves<2>({{6, 5, 5, 0}, {2, 0}}, kThreeColors);
constexpr auto kBc3Table = TableOfHalves<4>({{6, 5, 5, 8}, {2, 3}, 3}, kThreeColors);
constexpr auto kBc4Table = TableOfHalves<2>({{8, 0, 0, 0}, {3, 0}}, kFirstPlaneHasExtremes);
constexpr auto kBc5Table = TableOfHalves<4>({{8, 8, 0, 0}, {3, 3}, 1}, kFirstPlaneHasExtremes);

std::optional<BlockForm> FormOfBc7(const std::uint8_t* block) {
  if (block[0] == 0) return std::nullopt;
  const int number = std::countr_zero(block[0]);
  const Bc7Mode& mode = kBc7Modes[static_cast<std::size_t>(number)];
  const int rest = (block[0] + 256 * block[1]) >> (number + 1);
  const int variant = rest & ((1 << (mode.rotation_bits + mode.selector_bits)) - 1);
  return BlockForm{Bc7ShapeNumber(number, variant % 4, variant / 4),
                   ToByte(rest & ((1 << mode.partition_bits) - 1))};
}

std::optional<BlockForm> FormOfBc6h(const std::uint8_t* block) {
  const std::uint32_t code = block[0] & ((block[0] & 2U) == 0 ? 3U : 31U);
  const auto mode = std::ranges::find(kBc6hModes, code, &Bc6hMode::code);
  if (mode == kBc6hModes.end()) return std::nullopt;
  const int partition = mode->Subsets() == 1 ? 0 : (block[9] + 256 * block[10]) >> 5 & 31;
  return BlockForm{static_cast<std::uint8_t>(kShapesPerMode * (mode - kBc6hModes.begin())),
                   ToByte(partition)};
}

}  // namespace

const ModeTable& ModesOf(BlockEncoding encoding) {
  assert(HasModel(encoding) && !IsAstc(encoding));
  constexpr std::array kTables = {&kBc1Table, &kBc3Table, &kBc4Table, &kBc5Table, &kBc6hTable, &kBc7Table};
  return *kTables[static_cast<std::size_t>(encoding) - 1];
}

std::optional<BlockForm> FormOf(BlockEncoding encoding, const std::uint8_t* block) {
  const auto has_three_colors = [](const std::uint8_t* half) {
    return half[0] + 256 * half[1] <= half[2] + 256 * half[3];
  };
  const auto has_extremes = [](const std::uint8_t* half) { return half[0] <= half[1]; };
  const auto form = [](bool first, bool second = false) {
    return BlockForm{ToByte(kShapesPerMode * ((first ? 1 : 0) + (second ? 2 : 0)))};
  };
  switch (encoding) {
    case BlockEncoding::kBc1:
      return form(has_three_colors(block));
    case BlockEncoding::kBc3:
      return form(has_three_colors(block + 8), has_extremes(block));
    case BlockEncoding::kBc4:
      return form(has_extremes(block));
    case BlockEncoding::kBc5:
      return form(has_extremes(block), has_extremes(block + 8));
    case BlockEncoding::kBc6h:
      return FormOfBc6h(block);
    case BlockEncoding::kBc7:
      return FormOfBc7(block);
    default:
      return std::nullopt;
  }
}

}  // namespace galley
