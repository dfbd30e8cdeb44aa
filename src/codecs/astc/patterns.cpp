#include "codecs/astc/patterns.h"

#include <algorithm>
#include <bit>
#include <cassert>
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
  for (std::uint16_t seed = 0; seed < 1024; ++seed) {
    const AstcPartition partition(seed, subsets, side * side);
    Choice choice = {{.seed = seed}};
    for (int texel = 0; texel < side * side; ++texel) {
      const auto subset = static_cast<std::size_t>(partition.SubsetAt(texel % side, texel / side));
      std::uint64_t& members = choice.pattern.members[subset];
      members |= std::uint64_t{1} << texel;
      choice.border += texel % side > 0 && (members >> (texel - 1) & 1U) == 0 ? 1 : 0;
      choice.border += texel >= side && (members >> (texel - side) & 1U) == 0 ? 1 : 0;
    }
    Members sorted = choice.pattern.members;
    std::ranges::sort(sorted);
    if (std::ranges::count(sorted, 0U) == kMostSubsets - subsets && seen.insert(sorted).second)
      choices.push_back(choice);
  }
  return choices;
}

/// Renumbers the subsets of `next` so that the fewest texels change subset from `last`, and returns that
/// number.
int Align(const Members& last, Members& next, int subsets) {
  const auto count = static_cast<std::size_t>(subsets);
  const Members given = next;
  int least = 65;
  for (std::size_t order = 0; order < (count == 2 ? 2 : 6); ++order) {
    const std::size_t first = order % count;
    const std::size_t second = (first + 1 + order / count) % count;
    const Members trial = {given[first], given[second], given[3 - first - second]};
    const int moved = std::popcount((trial[0] ^ last[0]) | (trial[1] ^ last[1]));
    if (moved < least) next = trial;
    least = std::min(least, moved);
  }
  return least;
}

/// Takes, again and again, the pattern that is furthest from those taken for the length of its border. Edges
/// in pictures are mostly single and straight, so patterns with short borders deserve to lie closer together.
std::vector<Pattern> ChoosePatterns(const std::vector<Choice>& choices, int subsets, std::size_t count) {
  std::vector<Pattern> chosen;
  if (count >= choices.size()) {
    for (const Choice& choice : choices) chosen.push_back(choice.pattern);
    return chosen;
  }
  std::vector<float> worths(choices.size());
  const auto worth_at = [&](const Choice& choice, int distance) {
    const float border = static_cast<float>(choice.border) + kBorderOffset;
    return static_cast<float>(distance) / (border * border);
  };
  std::ranges::transform(choices, worths.begin(), [&](const Choice& choice) { return worth_at(choice, 64); });
  while (chosen.size() < count) {
    chosen.push_back(
        choices[static_cast<std::size_t>(std::ranges::max_element(worths) - worths.begin())].pattern);
    for (std::size_t i = 0; i < choices.size(); ++i) {
      Members members = choices[i].pattern.members;
      worths[i] = std::min(worths[i], worth_at(choices[i], Align(chosen.back().members, members, subsets)));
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
  std::vector<Pattern> left = ChoosePatterns(DistinctPatterns(side, subsets), subsets, count);
  PatternWalk walk;
  Members last{};
  while (!left.empty()) {
    const auto nearest = std::ranges::min_element(
        left, {}, [&](Pattern pattern) { return Align(last, pattern.members, subsets); });
    PatternWalk::Step& step = walk.steps.emplace_back(PatternWalk::Step{*nearest});
    left.erase(nearest);
    Members next = step.pattern.members;
    Align(last, next, subsets);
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
