// A short, seeded pass over every fuzz target. `./dev fuzz` is the long one.
#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "fuzz/targets/seeds.h"
#include "fuzz/targets/target.h"

namespace galley::fuzz {

void PrintTo(const Target& target, std::ostream* out) {
  *out << target.name;
}

namespace {

Bytes Mutated(Bytes input, std::mt19937& random) {
  constexpr std::array<std::uint32_t, 8> kEdges = {0,          1,          0xff,       0xffff,
                                                   0x7f800000, 0x7fffffff, 0x80000000, ~0U};
  for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
    // Headers and tables come first, and matter most.
    const std::size_t at = random() % (1 + random() % input.size());
    switch (random() % 4) {
      case 0:
        input[at] ^= static_cast<std::uint8_t>(1U << random() % 8);
        break;
      case 1:
        input[at] += random() % 2 == 0 ? 1 : -1;
        break;
      case 2:
        input[at] = input[random() % input.size()];
        break;
      default:
        if (input.size() - at >= 4)
          std::memcpy(&input[at & ~std::size_t{3}], &kEdges[random() % kEdges.size()], 4);
    }
  }
  return input;
}

using Reader = testing::TestWithParam<Target>;

TEST_P(Reader, TakesItsSeedsAndSurvivesTheirMutations) {
  constexpr std::size_t kRuns = 300;
  const std::vector<Bytes> seeds = GetParam().seeds();
  ASSERT_FALSE(seeds.empty());
  for (std::size_t i = 0; i < seeds.size(); ++i) EXPECT_TRUE(GetParam().run(seeds[i])) << "seed " << i;

  std::mt19937 random(1);
  std::size_t taken = 0;
  for (std::size_t i = 0; i < kRuns; ++i)
    taken += GetParam().run(Mutated(seeds[i % seeds.size()], random)) ? 1 : 0;
  EXPECT_GT(taken, 0) << "no mutation gets past the reader's first checks";
  EXPECT_LT(taken, kRuns);

  // Each of these once ended the process.
  for (const Bytes& input : FilesIn("faults/" + GetParam().name)) GetParam().run(input);
}

using RuntimeReader = Reader;

TEST_P(RuntimeReader, RefusesEveryPrefix) {
  for (const Bytes& seed : GetParam().seeds()) {
    for (auto end = seed.begin(); end != seed.end(); ++end)
      ASSERT_FALSE(GetParam().run(Bytes(seed.begin(), end))) << end - seed.begin() << " of " << seed.size();
  }
}

std::vector<Target> RuntimeTargets() {
  std::vector<Target> targets = AllTargets();
  std::erase_if(targets, [](const Target& target) { return !target.is_runtime; });
  return targets;
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Reader, testing::ValuesIn(AllTargets()));
INSTANTIATE_TEST_SUITE_P(Fuzz, RuntimeReader, testing::ValuesIn(RuntimeTargets()));

}  // namespace
}  // namespace galley::fuzz
