// The pak codec sees every block of BC1 to BC7 in one form: up to three subsets of its pixels, each with a
// line between two endpoints, and a weight for each pixel that places it on its line. One channel may have a
// second plane of weights to itself. A shape says which of those parts a block has, and how many bits each
// one takes.
//
// The codec numbers channels in the order in which it codes them: green, red, blue, alpha. BC4's one channel
// is number 0, and BC5's two are 0 and 1.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "formats/blocks/bc7_format.h"
#include "formats/blocks/tile.h"

namespace galley {

/// A shape's number is eight times that of its mode, plus these flags.
inline constexpr std::uint8_t kFirstPlaneFlat = 1;  ///< All weights of the plane are equal.
inline constexpr std::uint8_t kSecondPlaneFlat = 2;

/// In BC7, every endpoint has an alpha of 255. If alpha has the second plane, all its weights are 0.
inline constexpr std::uint8_t kOpaqueShape = 4;
inline constexpr std::uint8_t kShapesPerMode = 8;

/// A plane with these flags is BC4's ramp of six values, whose first weight means 0 and whose last means 255.
inline constexpr std::uint8_t kFirstPlaneHasExtremes = 8;
inline constexpr std::uint8_t kSecondPlaneHasExtremes = 16;

/// BC1's block of three colours and black. Its endpoints cannot be swapped.
inline constexpr std::uint8_t kThreeColors = 32;

/// Returns the flags that a block drops from the shape whose lines it reuses. An even alpha is likely to stay
/// even.
constexpr int FlagsOfWeights(BlockEncoding encoding) {
  return encoding == BlockEncoding::kBc3 ? kFirstPlaneFlat : kFirstPlaneFlat | kSecondPlaneFlat;
}

inline constexpr std::uint8_t kNoChannel = 4;

struct BlockShape {
  std::array<std::uint8_t, 4> endpoint_bits{};  ///< For each channel, with any parity bit.
  std::array<std::uint8_t, 2> weight_bits{};    ///< For each plane.
  std::uint8_t second_plane_channel = kNoChannel;
  std::uint8_t subsets = 1;
  ParityBits parity = ParityBits::kNone;
  std::uint8_t flags = 0;

  /// In BC7, the bits that come before the partition. In BC6H, `header` is the mode's place in `kBc6hModes`.
  std::uint8_t header = 0;
  std::uint8_t header_bits = 0;
};
static_assert(sizeof(BlockShape) == 12);

/// The modes of an encoding, each as its shape with no flags from its number.
struct ModeTable {
  constexpr BlockShape ShapeOf(std::uint8_t number) const {
    const std::size_t mode = number / kShapesPerMode;
    return std::bit_cast<BlockShape>(std::array{words[0][mode], words[1][mode], words[2][mode]});
  }

  int modes = 0;
  int channels = 0;

  /// The three words of each `BlockShape`, laid out for a vector to look up.
  std::array<std::array<std::int32_t, 32>, 3> words{};
};

/// `encoding` must be one of the BC formats.
const ModeTable& ModesOf(BlockEncoding encoding);

/// A lane holds one of these as an integer.
struct BlockForm {
  std::uint8_t shape = 0;
  std::uint8_t partition = 0;
  std::uint16_t unused = 0;
};

/// Returns a block's partition, and its shape with no flags. Returns nothing if its mode is a reserved one.
std::optional<BlockForm> FormOf(BlockEncoding encoding, const std::uint8_t* block);

/// Returns the number of a BC7 mode's shape with no flags.
constexpr std::uint8_t Bc7ShapeNumber(int mode, int rotation = 0, int selector = 0) {
  const std::array<int, 8> first_of_mode = {0, 1, 2, 3, 4, 12, 16, 17};
  return static_cast<std::uint8_t>(kShapesPerMode *
                                   (first_of_mode[static_cast<std::size_t>(mode)] + rotation + 4 * selector));
}

}  // namespace galley
