#include "codecs/tile_sources.h"

#include <cassert>

#include "base/byte_io.h"

namespace galley {

std::vector<std::uint16_t> FindRepeats(const TileLayout& tile, ByteSpan items, std::size_t item_size) {
  assert(item_size % 8 == 0 && items.size() == tile.Count() * item_size);
  const auto is_same = [&](std::size_t a, std::size_t b) {
    for (std::size_t at = 0; at < item_size; at += 8) {
      if (LoadAt<std::uint64_t>(items, a * item_size + at) !=
          LoadAt<std::uint64_t>(items, b * item_size + at))
        return false;
    }
    return true;
  };

  // For each hash, one more than the number of the first block that had it and of the last. The last is the
  // nearest, but it may not have been decoded yet.
  const int hash_bits = static_cast<int>(std::bit_width(tile.Count())) + 1;
  std::vector<std::array<std::uint16_t, 2>> seen(std::size_t{1} << hash_bits);
  std::vector<std::uint16_t> distances(tile.Count());
  std::size_t block = 0;
  for (std::uint32_t row = 0; row < tile.rows; ++row) {
    std::size_t far_distance = 0;
    for (std::uint32_t column = 0; column < tile.columns; ++column, ++block) {
      const auto repeats = [&](std::size_t distance) {
        return distance > 0 && distance <= block && is_same(block, block - distance) &&
               tile.StepOf(block - distance) < tile.StepOf(block);
      };
      std::size_t distance = 0;
      if (column > 0 && is_same(block, block - 1)) {
        distance = 1;
      } else if (row > 0 && is_same(block, block - tile.columns)) {
        distance = tile.columns;
      } else {
        std::uint64_t hash = 0;
        for (std::size_t at = 0; at < item_size; at += 8)
          hash = (std::rotl(hash, 29) + LoadAt<std::uint64_t>(items, block * item_size + at)) *
                 0x9e3779b97f4a7c15U;
        auto& [first, last] = seen[hash >> (64 - hash_bits)];
        for (const std::size_t candidate : {far_distance, block + 1 - last, block + 1 - first}) {
          if (distance == 0 && repeats(candidate)) far_distance = distance = candidate;
        }
        last = static_cast<std::uint16_t>(block + 1);
        if (first == 0 || distance == 0) first = last;
      }
      distances[block] = static_cast<std::uint16_t>(distance);
    }
  }
  return distances;
}

}  // namespace galley
