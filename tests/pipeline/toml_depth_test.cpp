#include "steps/toml_depth.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

namespace galley {
namespace {

/// A key and its value, `depth` tables and arrays deep, among text that only looks like nesting.
std::string NestedToml(std::size_t depth, std::mt19937& random) {
  constexpr std::array kDecoys = {R"("[[.{\"[")", R"('].}\')", "'''\n[a.b]''''", R"("""{.\"""[""")", "0"};
  const std::string decoy = kDecoys[random() % kDecoys.size()];
  if (depth == 0) return "k = " + decoy;
  if (random() % 2 == 0) return "k." + NestedToml(depth - 1, random);
  if (depth < 2 || random() % 2 == 0)
    return "k = { j = " + decoy + ", " + NestedToml(depth - 1, random) + " }";
  return "k = [ # [[[ \n" + decoy + ", {" + NestedToml(depth - 2, random) + "}]";
}

TEST(TomlDepth, IsWithinOneOfHowDeepTheTextWasMade) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const std::size_t depth = random() % 40;
    const std::string text = "[far.away]\nx = 1.5\n[a.b.c]\n" + NestedToml(depth, random) + "\n[z]\n";
    EXPECT_NEAR(TomlDepth(text), 3 + depth, 1) << text;
  }
}

}  // namespace
}  // namespace galley
