#include "base/even_search.h"

#include <gtest/gtest.h>

#include <random>

namespace galley::test {
namespace {

TEST(EvenSearch, AgreesWithBisectionHoweverTheKeysAreSpread) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::uint64_t shift = round % 3 == 0 ? 0 : random() % 64;
    std::vector<std::uint64_t> keys(random() % 200);
    for (std::uint64_t& key : keys) key = random() >> shift;
    std::ranges::sort(keys);
    std::vector<std::uint64_t> sought = keys;
    sought.insert(sought.end(), {0, UINT64_MAX, random() >> shift});
    for (const std::uint64_t key : sought) {
      ASSERT_EQ(
          EvenLowerBound(std::span<const std::uint64_t>(keys), key, [](std::uint64_t row) { return row; }),
          std::ranges::lower_bound(keys, key) - keys.begin());
    }
  }
}

}  // namespace
}  // namespace galley::test
