// A tile is a rectangle of GPU blocks that the pak codec compresses by itself. astc_model.h has the bytes
// of a tile of ASTC blocks. These are the bytes for the BC formats:
//
//   u64                  the first eight bytes of the hash of the decoded blocks
//   u8                   the number of channels, which in BC7 is 3 if every block is opaque
//   five byte streams    the sources, the partitions, the low and the high bytes of the distances, and the
//                        escapes. Each has its length and its stored length as varints, and then its bytes,
//                        which are a zstd frame unless the two lengths are equal
//   u32[2][lanes]        the first states of the entropy decoders. A tile has a lane for each row, up to 32
//   u16[]                the words that those decoders read, in the order in which they need them
//
// Blocks come in the order that wavefront-inl.h gives. The sources have a byte for each block, which is
// either a `BlockSource`, or `kSourceCount` plus the number of the block's shape. A shape with several
// subsets takes the next partition. A far source takes the next distance, which counts blocks row by row. The
// endpoints and weights that remain are predicted from the blocks above and to the left, and coded with rANS:
// see endpoint_model-inl.h, weight_model-inl.h and odds-inl.h.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "galley/block_grid.h"

namespace galley {

/// The blocks that are decoded at once.
inline constexpr int kTileLanes = 32;

/// No tile is wider or higher than this many blocks. Each image is cut into tiles from its top left corner.
inline constexpr std::uint32_t kTileSide = 128;

/// An image with fewer blocks than this gains less from the codec than a tile's header takes.
inline constexpr std::size_t kFewestBlocksInTile = 64;

/// Each lane has two entropy decoders, so that a CPU can work on two symbols at once.
inline constexpr int kStatesPerLane = 2;

/// No step codes more symbols than this for one lane: 24 for endpoints, and 32 weights.
inline constexpr std::size_t kMostSymbolsPerBlock = 56;

/// Returns true if the pak codec has a model of the encoding, which may be any number.
constexpr bool HasModel(BlockEncoding encoding) {
  return encoding != BlockEncoding::kOther && encoding <= BlockEncoding::kAstc8x8;
}

constexpr bool IsAstc(BlockEncoding encoding) {
  return encoding >= BlockEncoding::kAstc4x4 && HasModel(encoding);
}

/// `side` is 4, 5, 6 or 8.
constexpr BlockEncoding AstcEncodingOf(std::uint32_t side) {
  using enum BlockEncoding;
  return side == 4 ? kAstc4x4 : side == 5 ? kAstc5x5 : side == 6 ? kAstc6x6 : kAstc8x8;
}

struct TileLayout {
  BlockEncoding encoding = BlockEncoding::kBc7;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;

  constexpr std::size_t BlockSize() const {
    return encoding == BlockEncoding::kBc1 || encoding == BlockEncoding::kBc4 ? 8 : 16;
  }

  /// The pixels along one side of a block.
  constexpr int BlockSide() const {
    using enum BlockEncoding;
    return encoding == kAstc5x5 ? 5 : encoding == kAstc6x6 ? 6 : encoding == kAstc8x8 ? 8 : 4;
  }
  constexpr std::size_t Count() const { return std::size_t{columns} * rows; }
  constexpr std::size_t Size() const { return Count() * BlockSize(); }
  constexpr int Lanes() const { return std::min(static_cast<int>(rows), kTileLanes); }

  /// The steps after which a lane moves down to its next row.
  constexpr int Period() const { return std::max(static_cast<int>(columns), kTileLanes); }

  /// Returns the step at which a block is decoded. A block can only copy from one of an earlier step.
  constexpr int StepOf(std::size_t block) const {
    if (IsAstc(encoding)) return static_cast<int>(block);
    const auto row = static_cast<int>(block / columns);
    return row / kTileLanes * Period() + row % kTileLanes + static_cast<int>(block % columns);
  }
};

/// Which earlier block a block copies from.
enum class BlockSource : std::uint8_t {
  kLeft,
  kAbove,
  kSameDistance,  ///< The block is a copy from as far back as the lane's last far source was.
  kFar,
  kLastLines,  ///< Only the shape, the partition and the endpoints are copied, from the lane's last coded
               ///< block.
};
inline constexpr std::uint8_t kSourceCount = 5;

/// The byte streams of a tile, in their order.
enum class TileStream : std::uint8_t { kSources, kPartitions, kLowDistances, kHighDistances, kEscapes };

struct TileStreams {
  Bytes& operator[](TileStream stream) { return all[static_cast<std::size_t>(stream)]; }
  const Bytes& operator[](TileStream stream) const { return all[static_cast<std::size_t>(stream)]; }

  std::array<Bytes, 5> all;
};

}  // namespace galley
