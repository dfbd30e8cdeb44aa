// toml++, given the text as it is, supplies the expected results.
#include "steps/toml_unflatten.h"

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "steps/toml_file.h"
#include "steps/toml_flatten.h"
#include "support/toml_listing.h"

namespace galley::test {
namespace {

/// Few names, so that keys and headers often meet.
std::string RandomTomlKey(std::mt19937& random) {
  constexpr std::array kNames = {"a",   "b",           "c",           "a",    "b",
                                 "'a'", R"("\u0062")", "'!00000000'", "\"\"", "'x.]'"};
  std::string key = kNames[random() % kNames.size()];
  while (random() % 2 == 0) key += std::string(random() % 4 == 0 ? " . " : ".") + kNames[random() % 7];
  return key;
}

std::string RandomTomlValue(std::mt19937& random, int depth) {
  constexpr std::array kPlain = {
      "1.5",  "0x1F", "1979-05-27 07:32:00", "'a.b = {'", "\"\"\"\n[a.b]\n\\\"\"\"\"\"",
      "true", "{}",   "[ # a.b = [\n]"};
  if (depth == 0 || random() % 2 == 0) return kPlain[random() % kPlain.size()];
  const bool is_array = random() % 2 == 0;
  std::string items;
  for (auto left = 1 + random() % 3; left > 0; --left) {
    items += is_array ? "\n" : RandomTomlKey(random) + " = ";
    items += RandomTomlValue(random, depth - 1) + (left > 1 ? ", " : "");
  }
  return is_array ? '[' + items + ']' : '{' + items + '}';
}

std::string RandomTomlDocument(std::mt19937& random) {
  std::string text;
  for (auto left = 1 + random() % 7; left > 0; --left) {
    const std::string key = RandomTomlKey(random);
    const auto form = random() % 4;
    text += form == 0   ? "[ " + key + "]"
            : form == 1 ? "[[" + key + "]]"
                        : key + "=" + RandomTomlValue(random, 2);
    text += random() % 4 == 0 ? " # it's [[a]]\r\n  " : "\n";
  }
  return text;
}

TEST(TomlInLinearTime, GivesTheSameValuesLinesAndRefusalsAsTheParserAlone) {
  constexpr int kDocuments = 5000;
  std::mt19937 random(1);
  int valid = 0;
  for (int round = 0; round < kDocuments; ++round) {
    const std::string text = RandomTomlDocument(random);
    const std::optional<std::string> expected = TomlListing([&] { return toml::parse(text); });
    ASSERT_EQ(TomlListing([&] { return ParseTomlInLinearTime(text, 0); }), expected) << text;
    ASSERT_TRUE(FlattenToml(text).is_complete) << text;
    valid += expected ? 1 : 0;
  }
  EXPECT_GT(valid, kDocuments / 5);
  EXPECT_LT(valid, kDocuments * 4 / 5);
}

TEST(TomlInLinearTime, TheParserSeesNoDottedKeyAndNoArrayOfTables) {
  const FlatToml flat = FlattenToml("[[a.b]] # c.d\nx = [{y.z = 1.5}]\n'p'.q = \"r.s\"\n");

  EXPECT_EQ(flat.text, "['!00000000'] # c.d\nx = [{'!00000001'= 1.5}]\n'!00000002'= \"r.s\"\n");
  ASSERT_EQ(flat.paths.size(), 3);
  EXPECT_THAT(flat.paths[2].names, testing::ElementsAre("p", "q"));
}

TEST(TomlInLinearTime, AMistakeInALargeFileIsReportedAtItsLine) {
  std::string actors;
  for (std::size_t i = 0; i < kFewestPathsToFlatten; ++i)
    actors += "[[actors]]\nname = 'orc'\nproperties.health = 20\n";
  for (const char* mistake : {"properties.health = 5", "properties = 5", "name.first = 5",
                              "[actors.properties]", "[actors]", "[[actors.name]]", "a..b = 1", "[[a]",
                              "a.b = 0,5", "'a.b = 1", "a = {b.c = 1, b.c = 2}", R"(a."\q" = 1)"}) {
    const Result<toml::table> parsed = ParseAnyToml((actors + mistake).append("\n").append(actors));
    ASSERT_FALSE(parsed) << mistake;
    EXPECT_EQ(parsed.GetError().line, 3 * kFewestPathsToFlatten + 1) << mistake;
  }
}

}  // namespace
}  // namespace galley::test
