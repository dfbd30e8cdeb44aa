// Generated ASTC blocks, the same on every machine, for tests that need no picture.
#pragma once

#include <cstring>
#include <random>

#include "formats/astc/block.h"
#include "formats/blocks/tile.h"

namespace galley::test {

using RandomBlock = std::array<std::uint8_t, kAstcBlockSize>;

inline RandomBlock RandomAstcBytes(std::mt19937& random) {
  RandomBlock bytes;
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  return bytes;
}

/// Returns random bytes that are a legal block of this side, and not a solid one.
inline RandomBlock RandomLegalAstcBytes(std::mt19937& random, int side) {
  for (;;) {
    const RandomBlock bytes = RandomAstcBytes(random);
    const std::optional<AstcBlock> block = UnpackAstcBlock(bytes);
    if (block && FitsSide(*block, side)) return bytes;
  }
}

/// Returns blocks of every kind that the pak codec tells apart: legal ones in any mode and spelling, solid
/// ones, illegal ones, copies of earlier blocks, and copies with another weight.
inline Bytes MixedAstcBlocks(const TileLayout& tile) {
  std::mt19937 random(tile.columns + 7 * static_cast<unsigned>(tile.encoding));
  Bytes blocks(tile.Size());
  for (std::size_t number = 0; number < tile.Count(); ++number) {
    RandomBlock bytes = RandomLegalAstcBytes(random, tile.BlockSide());
    const std::size_t kind = random() % 12;
    const std::size_t distance = std::array<std::size_t, 4>{1, tile.columns, 5, 1 + random() % 300}[kind % 4];
    if (kind < 4 && distance <= number) {
      std::memcpy(bytes.data(), &blocks[(number - distance) * kAstcBlockSize], kAstcBlockSize);
      if (random() % 3 == 0) bytes.back() ^= 0x80U;
    } else if (kind == 4) {
      const auto channel = [&](std::size_t i) {
        return static_cast<std::uint16_t>(bytes[i] * 257 + bytes[9] % 2);
      };
      PackSolidAstcBlock({channel(4), channel(5), channel(6), 0xffff}, bytes[8] % 2 == 0, bytes);
    } else if (kind == 5) {
      bytes = RandomAstcBytes(random);
    } else if (const std::optional<AstcBlock> fields = UnpackAstcBlock(bytes); fields && kind > 6) {
      PackAstcBlock(*fields, bytes);
    }
    std::ranges::copy(bytes, &blocks[number * kAstcBlockSize]);
  }
  return blocks;
}

}  // namespace galley::test
