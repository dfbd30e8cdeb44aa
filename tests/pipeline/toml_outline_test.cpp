#include "steps/toml_outline.h"

#include <gmock/gmock.h>

namespace galley {
namespace {

using testing::ElementsAre;

TEST(TomlOutline, GivesEachSectionTheCommentsRightAboveIt) {
  constexpr std::string_view kText =
      "version = 1\n# Loose.\n\n# One.\n# Two.\n  [[ actors ]] # Head.\nid = 1\n\n[actors.\"a.\\u0062\"]\n# "
      "End.";
  const std::vector<TomlSection> sections = OutlineToml(kText);
  ASSERT_EQ(sections.size(), 3U);
  EXPECT_EQ(sections[0].whole.Of(kText), "version = 1\n# Loose.\n\n");
  EXPECT_TRUE(sections[1].is_array_item);
  EXPECT_EQ(sections[1].comments.Of(kText), "# One.\n# Two.\n");
  EXPECT_EQ(sections[1].header.Of(kText), "  [[ actors ]] # Head.\n");
  EXPECT_EQ(sections[1].whole.Of(kText), "# One.\n# Two.\n  [[ actors ]] # Head.\nid = 1\n\n");
  EXPECT_FALSE(sections[2].is_array_item);
  EXPECT_THAT(sections[2].path, ElementsAre("actors", "a.b"));
  EXPECT_EQ(kText.substr(sections[2].EndOfEntries()), "# End.");
}

TEST(TomlOutline, FindsValuesThatSpanLinesAndLookLikeHeaders) {
  constexpr std::string_view kText =
      "\xef\xbb\xbf# Above.\r\na . 'b c' = \"\"\"\r\n[no] # no\r\n\"\"\"\"  # After.\r\n"
      "list = [ # ]\r\n  [1, \"]\"],\r\n]\r\nwhen = 1979-05-27 07:32:00  ";
  const std::vector<TomlSection> sections = OutlineToml(kText);
  ASSERT_EQ(sections.size(), 1U);
  const std::vector<TomlEntry>& entries = sections[0].entries;
  ASSERT_EQ(entries.size(), 3U);
  EXPECT_THAT(entries[0].key, ElementsAre("a", "b c"));
  EXPECT_EQ(entries[0].comments.Of(kText), "# Above.\r\n");
  EXPECT_EQ(entries[0].value.Of(kText), "\"\"\"\r\n[no] # no\r\n\"\"\"\"");
  EXPECT_EQ(entries[0].trailing_comment.Of(kText), "# After.");
  EXPECT_EQ(entries[1].whole.Of(kText), "list = [ # ]\r\n  [1, \"]\"],\r\n]\r\n");
  EXPECT_TRUE(entries[1].trailing_comment.IsEmpty());
  EXPECT_EQ(entries[2].value.Of(kText), "1979-05-27 07:32:00");
  EXPECT_EQ(entries[2].whole.end, kText.size());
}

TEST(TomlOutline, SplitsInlineTablesAndArrays) {
  constexpr std::string_view kText = "t = { a.b = 1 , c = ['x,', # y\n {d = 2}, 3 ] }";
  const std::vector<TomlEntry> members = OutlineInlineTable(kText, OutlineToml(kText)[0].entries[0].value);
  ASSERT_EQ(members.size(), 2U);
  EXPECT_EQ(members[0].whole.Of(kText), "a.b = 1");
  std::vector<std::string_view> items;
  for (const TextRange item : OutlineArray(kText, members[1].value)) items.push_back(item.Of(kText));
  EXPECT_THAT(items, ElementsAre("'x,'", "{d = 2}", "3"));
}

}  // namespace
}  // namespace galley
