#include "kinds/mesh/cook/grouping.h"

#include <numeric>

namespace galley::mesh {

Groups::Groups(std::span<const std::uint32_t> keys, std::size_t key_count)
    : starts_(key_count + 1), items_(keys.size()) {
  for (const std::uint32_t key : keys) ++starts_[key];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (auto item = static_cast<std::uint32_t>(keys.size()); item-- > 0;) items_[--starts_[keys[item]]] = item;
}

std::vector<std::uint32_t> NumberByFirstUse(std::span<std::uint32_t> indices, std::size_t limit) {
  // The table has a place for every number, or is a hash table if the indices can use only a few of them.
  const std::size_t mask = std::bit_ceil(indices.size() * 5 / 4 + 1) - 1;
  const bool is_hashed = limit > 4 * mask;
  std::vector<std::uint32_t> table(is_hashed ? mask + 1 : limit, kNoIndex);
  std::vector<std::uint32_t> used;
  used.reserve(std::min(limit, indices.size()));
  for (std::uint32_t& index : indices) {
    std::size_t at = index;
    if (is_hashed) {
      at = MixWords(0, &index, 4) & mask;
      while (table[at] != kNoIndex && used[table[at]] != index) at = (at + 1) & mask;
    }
    if (table[at] == kNoIndex) {
      table[at] = static_cast<std::uint32_t>(used.size());
      used.push_back(index);
    }
    index = table[at];
  }
  return used;
}

}  // namespace galley::mesh
