#include "codecs/astc/patterns.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <climits>
#include <set>

#include "codecs/astc/model.h"
#include "formats/astc/texels.h"

namespace galley::astc {
namespace {

using Members = std::array<std::uint64_t, kMostSubsets>;

struct Choice {
  Pattern pattern;
  int border = 0;  ///< The number of neighbouring texels that are in different subsets.
};

/// Leaves out patterns with an empty subset, and those that repeat another.
std::vector<Choice> DistinctPatterns(int side, int subsets) {
  std::vector<Choice> choices;
  std::set<Members> seen;
  std::uint64_t with_left = 0;
  std::uint64_t with_above = 0;
  for (int texel = 0; texel < side * side; ++texel) {
    with_left |= std::uint64_t{texel % side > 0 ? 1U : 0U} << texel;
    with_above |= std::uint64_t{texel >= side ? 1U : 0U} << texel;
  }
  for (std::uint16_t seed = 0; seed < 1024; ++seed) {
    const AstcPartition partition(seed, subsets, side * side);
    Choice choice = {{.seed = seed}};
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x)
        choice.pattern.members[static_cast<std::size_t>(partition.SubsetAt(x, y))] |= std::uint64_t{1}
                                                                                      << (y * side + x);
    }
    const auto changes = [&](int step) {
      const Members& members = choice.pattern.members;
      return (members[0] ^ members[0] << step) | (members[1] ^ members[1] << step);
    };
    choice.border = std::popcount(changes(1) & with_left) + std::popcount(changes(side) & with_above);
    Members sorted = choice.pattern.members;
    std::ranges::sort(sorted);
    if (std::ranges::count(sorted, 0U) == kMostSubsets - subsets && seen.insert(sorted).second)
      choices.push_back(choice);
  }
  return choices;
}

/// The ways to renumber three subsets. Two subsets have only the first two.
constexpr std::array<std::array<std::uint8_t, kMostSubsets>, 6> kOrders = {
    {{0, 1, 2}, {1, 0, 2}, {0, 2, 1}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};

struct Likeness {
  int moved = 0;          ///< The fewest texels that are in another subset in one pattern than in the other.
  std::size_t order = 0;  ///< The renumbering of the second pattern's subsets that gives so few.
};

Likeness Compare(const Members& last, const Members& next, int subsets, int texels) {
  if (subsets == 2) {
    const int moved = std::popcount(last[0] ^ next[0]);
    return 2 * moved <= texels ? Likeness{moved, 0} : Likeness{texels - moved, 1};
  }
  std::array<std::array<int, kMostSubsets>, kMostSubsets> shared{};
  for (std::size_t a = 0; a < kMostSubsets; ++a) {
    for (std::size_t b = 0; b < kMostSubsets; ++b) shared[a][b] = std::popcount(last[a] & next[b]);
  }
  // The order is in the low bits, so that one minimum finds both.
  int least = INT_MAX;
  for (std::size_t order = 0; order < kOrders.size(); ++order) {
    const auto& to = kOrders[order];
    least = std::min(least, 8 * (texels - shared[0][to[0]] - shared[1][to[1]] - shared[2][to[2]]) +
                                static_cast<int>(order));
  }
  return {least / 8, static_cast<std::size_t>(least % 8)};
}

/// Takes, again and again, the pattern that is furthest from those taken for the length of its border. Edges
/// in pictures are mostly single and straight, so patterns with short borders deserve to lie closer together.
std::vector<Pattern> ChoosePatterns(const std::vector<Choice>& choices, int subsets, int texels,
                                    std::size_t count) {
  std::vector<Pattern> chosen;
  if (count >= choices.size()) {
    for (const Choice& choice : choices) chosen.push_back(choice.pattern);
    return chosen;
  }
  struct Standing {
    float per_distance;
    float worth;
  };
  std::vector<Standing> standings;
  for (const Choice& choice : choices) {
    const float border = static_cast<float>(choice.border) + kBorderOffset;
    standings.push_back({1 / (border * border), 64 / (border * border)});
  }
  auto best =
      static_cast<std::size_t>(std::ranges::max_element(standings, {}, &Standing::worth) - standings.begin());
  while (chosen.size() < count) {
    chosen.push_back(choices[best].pattern);
    float most = -1;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      auto& [per_distance, worth] = standings[i];
      const int distance = Compare(chosen.back().members, choices[i].pattern.members, subsets, texels).moved;
      worth = std::min(worth, static_cast<float>(distance) * per_distance);
      best = worth > most ? i : best;
      most = std::max(most, worth);
    }
  }
  return chosen;
}

std::uint16_t AppendTexels(std::uint64_t texels, std::vector<std::uint8_t>& moves) {
  for (; texels != 0; texels &= texels - 1)
    moves.push_back(static_cast<std::uint8_t>(std::countr_zero(texels)));
  return static_cast<std::uint16_t>(moves.size());
}

}  // namespace

PatternWalk MakePatternWalk(int side, int subsets, std::size_t count) {
  assert(subsets >= 2 && subsets <= kMostSubsets && side * side <= 64);
  std::vector<Pattern> left = ChoosePatterns(DistinctPatterns(side, subsets), subsets, side * side, count);
  PatternWalk walk;
  Members last{};
  while (!left.empty()) {
    // The place in `left` is in the low bits, so that one minimum finds both.
    int least = INT_MAX;
    for (std::size_t i = 0; i < left.size(); ++i)
      least = std::min(
          least, 1024 * Compare(last, left[i].members, subsets, side * side).moved + static_cast<int>(i));
    const auto nearest = left.begin() + least % 1024;
    PatternWalk::Step& step = walk.steps.emplace_back(PatternWalk::Step{*nearest});
    left.erase(nearest);
    const Members& own = step.pattern.members;
    const auto& order = kOrders[Compare(last, own, subsets, side * side).order];
    const Members next = {own[order[0]], own[order[1]], own[order[2]]};
    for (std::size_t sum = 0; sum < static_cast<std::size_t>(subsets); ++sum) {
      step.shares[sum] = 1 / static_cast<float>(std::popcount(next[sum]));
      if (sum + 1 == static_cast<std::size_t>(subsets)) break;
      step.ends[sum][0] = AppendTexels(next[sum] & ~last[sum], walk.moves);
      step.ends[sum][1] = AppendTexels(last[sum] & ~next[sum], walk.moves);
    }
    last = next;
  }
  return walk;
}

}  // namespace galley::astc
