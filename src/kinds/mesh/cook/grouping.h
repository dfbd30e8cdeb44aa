// Finds the items that belong together, such as equal vertices or the corners at one point.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "kinds/mesh/cook/threads.h"

namespace galley::mesh {

inline constexpr std::uint32_t kNoIndex = 0xffffffff;

/// The numbers of items, sorted by their keys, and in rising order within a key.
class Groups {
 public:
  Groups() = default;

  /// Each of `keys` must be below `key_count`.
  Groups(std::span<const std::uint32_t> keys, std::size_t key_count);

  std::span<const std::uint32_t> Of(std::size_t key) const {
    return {items_.data() + starts_[key], items_.data() + starts_[key + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> items_;
};

/// Mixes `size` bytes, a multiple of four, into a hash.
inline std::uint32_t MixWords(std::uint32_t hash, const void* bytes, std::size_t size) {
  for (std::size_t at = 0; at < size; at += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, static_cast<const char*>(bytes) + at, 4);
    hash = (hash ^ word) * 0x9e3779b1U;
    hash ^= hash >> 15;
  }
  return hash;
}

/// Returns, for each of `count` items, the number of the first item that equals it.
std::vector<std::uint32_t> FirstEquals(std::size_t count, const auto& hash_of, const auto& are_equal,
                                       const Threads& threads) {
  // The items are dealt into shares by their hashes, so that each share's table fits in a core's cache.
  const std::size_t share_count = count / 16384 + 1;
  std::vector<std::uint32_t> hashes(count);
  std::vector<std::uint32_t> firsts(count);
  threads.ForItems(count, [&](std::size_t i) {
    hashes[i] = hash_of(i) * 0x85ebca6bU;
    firsts[i] = static_cast<std::uint32_t>(std::uint64_t{hashes[i]} * share_count >> 32);
  });
  const Groups shares(firsts, share_count);
  threads.ForItems(count, [&](std::size_t i) { firsts[i] = static_cast<std::uint32_t>(i); });
  threads.ForEach(share_count, [&](std::size_t share) {
    const std::size_t mask = std::bit_ceil(2 * shares.Of(share).size() + 1) - 1;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> table(mask + 1, {0, kNoIndex});
    for (const std::uint32_t item : shares.Of(share)) {
      const std::uint32_t hash = hashes[item];
      for (std::size_t at = (hash ^ hash >> 16) & mask;; at = (at + 1) & mask) {
        if (table[at].second == kNoIndex) {
          table[at] = {hash, item};
          break;
        }
        if (table[at].first == hash && are_equal(table[at].second, item)) {
          firsts[item] = table[at].second;
          break;
        }
      }
    }
  });
  return firsts;
}

/// Renumbers `indices` from zero in order of first use, and returns the old number of each new one. They must
/// all be below `limit`.
std::vector<std::uint32_t> NumberByFirstUse(std::span<std::uint32_t> indices, std::size_t limit);

}  // namespace galley::mesh
