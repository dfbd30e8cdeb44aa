#include "merge/merge.h"

#include <gmock/gmock.h>

#include "merge/check.h"
#include "steps/toml_file.h"

namespace galley::merge {
namespace {

using testing::HasSubstr;

/// The merged text, and after it a line for each conflict. The reason, if the files cannot be merged.
std::string Outcome(std::string_view base, std::string_view ours, std::string_view theirs) {
  const Result<Merged> merged = MergeByKey({base, ours, theirs});
  if (!merged) return "failed: " + merged.GetError().message;
  std::string text = merged->text;
  for (const Conflict& conflict : merged->conflicts)
    text.append(std::to_string(conflict.line)).append(": ").append(conflict.message).append("\n");
  return text;
}

std::string Marked(const std::string& ours, const std::string& theirs) {
  return "<<<<<<< ours\n" + ours + "=======\n" + theirs + ">>>>>>> theirs\n";
}

std::string ActorText(const std::string& id, const std::string& lines = "") {
  return "\n[[actors]]\nid = \"" + id + "\"\n" + lines;
}

/// The outcome for an actor that has these lines after its id, without the lines up to its id.
std::string InActor(const std::string& base, const std::string& ours, const std::string& theirs) {
  const std::string start = "version = 1\n" + ActorText("a");
  const std::string outcome = Outcome(start + base, start + ours, start + theirs);
  return outcome.starts_with(start) ? outcome.substr(start.size()) : outcome;
}

TEST(Merge, NewActorsGoInByIdBelowALooseCommentAndAboveTheLights) {
  const std::string top = "version = 1\n\n# Props.\n";
  const std::string sun = "\n[[lights]]\ntype = \"sun\"\n";
  EXPECT_EQ(Outcome(top + ActorText("c"), top + ActorText("b") + ActorText("c") + ActorText("d") + sun,
                    top + ActorText("a") + ActorText("c") + ActorText("e")),
            top + ActorText("a") + ActorText("b") + ActorText("c") + ActorText("d") + ActorText("e") + sun);
}

TEST(Merge, AnActorThatOneSideMovedInTheFileTakesTheOtherSidesEdit) {
  const std::string top = "version = 1\n";
  EXPECT_EQ(
      Outcome(top + ActorText("a") + ActorText("b"), top + ActorText("a", "scale = 2\n") + ActorText("b"),
              top + ActorText("b") + ActorText("a")),
      top + ActorText("b") + ActorText("a", "scale = 2\n"));
}

TEST(Merge, CommentsTravelWithTheirValues) {
  EXPECT_EQ(InActor("position = [1, 0, 2]  # placed 3f\nscale = 1  # placed 00\n",
                    "position = [2, 0, 2]  # placed 77\n# Ours.\nscale = 1  # placed 00\n",
                    "# Why.\nposition = [1, 0, 2]  # placed 3f\n# Theirs.\nscale = 2\n"),
            "# Why.\nposition = [2, 0, 2]  # placed 77\n# Ours.\n# Theirs.\nscale = 2\n");
}

TEST(Merge, AKeyChangedInTwoWaysConflictsAlone) {
  EXPECT_EQ(InActor("name = \"orc\"\n# Big.\nscale = 1 # a\nx = 1\n",
                    "name = \"orc\"\n# Big.\nscale = 2 # b\nx = 1\n",
                    "name = \"orc\"\n# Big.\nscale = 3 # a\nx = 2\n"),
            "name = \"orc\"\n# Big.\n" + Marked("scale = 2 # b\n", "scale = 3 # a\n") +
                "x = 2\n7: scale of the actor \"orc\" (a) was changed in two ways\n");
  EXPECT_THAT(InActor("x = 1\n", "x = 1 # b\n", "x = 1 # c\n"), HasSubstr("x of the actor a has a comment"));
}

TEST(Merge, AValueThatOneSidePinnedStaysOnItsSideOfTheConflict) {
  EXPECT_THAT(InActor("x = 1  # placed 3f\n", "x = 1\n", "x = 5  # placed 77\n"),
              testing::StartsWith(Marked("x = 1\n", "x = 5  # placed 77\n")));
}

TEST(Merge, AnotherSpellingOfAValueIsNoChange) {
  EXPECT_EQ(InActor("p = [1,2]\nq = 'a'\n", "p = [1, 2]\nq = \"a\"\n", "p = [1,3]\n"), "p = [1,3]\n");
}

TEST(Merge, AnActorDeletedAndChangedConflictsWithItsTables) {
  const std::string edited = ActorText("a", "[actors.properties]\nhealth = 2\n");
  EXPECT_EQ(Outcome("version = 1\n" + ActorText("a") + ActorText("b"), "version = 1\n" + ActorText("b"),
                    "version = 1\n" + edited + ActorText("b")),
            "version = 1\n" + Marked("", edited) + ActorText("b") +
                "2: the actor a was deleted on our side, and changed on theirs\n");
}

TEST(Merge, InlineTablesMergeKeyByKey) {
  EXPECT_EQ(InActor("light = { type = \"spot\", range = 1 }\n", "light = { type = \"spot\", radius = 2 }\n",
                    "light = { type = \"point\", range = 1 }\n"),
            "light = { type = \"point\", radius = 2 }\n");
  EXPECT_EQ(InActor("p = {a = 1}\n", "p = {a = 2, b = 1}\n", "p = {a = 3}\n"),
            Marked("p = {a = 2, b = 1}\n", "p = {a = 3, b = 1}\n") +
                "5: p.a of the actor a was changed in two ways\n");
}

TEST(Merge, TablesInDifferentFormsBecomeDottedKeys) {
  EXPECT_EQ(InActor("", "properties = { a = 1 }\n", "\n# Stats.\n[actors.properties]\nb = 2 # Two.\n"),
            "properties.a = 1\n# Stats.\nproperties.b = 2 # Two.\n");
  EXPECT_EQ(Outcome("[settings]\n", "[settings]\nmobile.a = 1\n", "[settings]\n[settings.mobile]\nb = 2\n"),
            "[settings]\nmobile.a = 1\nmobile.b = 2\n");
}

TEST(Merge, AValueAndATableAtOneKeyConflict) {
  EXPECT_THAT(InActor("", "properties.a = 1\n", "properties.a.x = 1\nproperties.a.y = 2\n"),
              testing::StartsWith(Marked("properties.a = 1\n", "properties.a.x = 1\nproperties.a.y = 2\n")));
}

TEST(Merge, DeletingPropertiesDeletesOnlyTheKeysThatTheyHad) {
  EXPECT_EQ(InActor("[actors.properties]\na = 1\n", "", "[actors.properties]\na = 1\nb = 2\n"),
            "[actors.properties]\nb = 2\n");
  EXPECT_EQ(InActor("properties = {a = 1}\n", "", "properties = {a = 1, b = 2}\n"), "properties.b = 2\n");
  EXPECT_EQ(InActor("[actors.properties]\na = 1\nb = 2\n", "", "[actors.properties]\na = 1\n"), "");
}

TEST(Merge, DeletingALightOrABakeConflictsWithAnyChangeToIt) {
  EXPECT_THAT(InActor("light.type = 1\n", "light.type = 1\nlight.range = 2\n", ""),
              testing::StartsWith(Marked("light.type = 1\nlight.range = 2\n", "")));
  EXPECT_THAT(Outcome("[navmesh]\n", "", "[navmesh]\nradius = 1\n"),
              HasSubstr("navmesh was deleted on our side"));
}

TEST(Merge, LightsAreMatchedByWhatTheyHaveInCommon) {
  const auto lamp = [](int x, const std::string& more = "") {
    return "\n[[lights]]\ntype = \"point\"\nposition = [" + std::to_string(x) + ", 0, 0]\n" + more;
  };
  const std::string top = "version = 1\n";
  EXPECT_EQ(Outcome(top + lamp(1) + lamp(2), top + lamp(2, "range = 5\n") + lamp(8) + lamp(7),
                    top + lamp(1) + lamp(3)),
            top + lamp(3, "range = 5\n") + lamp(8) + lamp(7));
  EXPECT_EQ(Outcome(top, top + lamp(1) + lamp(2), top + lamp(1) + lamp(3)),
            top + lamp(1) + lamp(2) + lamp(3));
  // The new lamp has as many of the old one's values as the edited one has.
  EXPECT_EQ(
      Outcome(top + lamp(1, "intensity = 1\n"), top + lamp(5, "intensity = 1\n") + lamp(1, "intensity = 2\n"),
              top + lamp(1, "intensity = 1\nradius = 1\n")),
      top + lamp(5, "intensity = 1\n") + lamp(1, "intensity = 2\nradius = 1\n"));
}

TEST(Merge, ScenesAreMatchedByModelAndCollection) {
  const auto scene = [](const std::string& collection, const std::string& objects) {
    return "\n[[scenes]]\nmodel = \"town.blend\"\ncollection = \"" + collection + "\"\n[scenes.objects]\n" +
           objects;
  };
  const std::string top = "version = 1\n";
  EXPECT_EQ(Outcome(top, top + scene("A", "\"well\" = \"1\"\n"),
                    top + scene("A", "\"cart\" = \"2\"\n") + scene("B", "")),
            top + scene("A", "\"cart\" = \"2\"\n\"well\" = \"1\"\n") + scene("B", ""));
}

TEST(Merge, RulesAreMatchedByPatternAndKeepTheirOrder) {
  const auto rule = [](const std::string& match, const std::string& more = "") {
    return "[[rules]]\nmatch = \"" + match + "\"\n" + more;
  };
  EXPECT_EQ(Outcome("v = 1\n" + rule("a", "x = 1\n"), "v = 1\n" + rule("b", "x = 1\n") + rule("a", "x = 2\n"),
                    "v = 1\n" + rule("a", "x = 1\ny = 1\n")),
            "v = 1\n" + rule("b", "x = 1\n") + rule("a", "x = 2\ny = 1\n"));
  EXPECT_THAT(Outcome(rule("a") + rule("b") + rule("c"), rule("b") + rule("a") + rule("c"),
                      rule("a") + rule("c") + rule("b")),
              HasSubstr("failed: both sides changed the order"));
}

TEST(Merge, AliasesAreASet) {
  EXPECT_EQ(Outcome("aliases = 'a'\n", "aliases = ['b', 'a']\n", "aliases = ['c']\n"),
            "aliases = ['b', 'c']\n");
  EXPECT_EQ(Outcome("", "aliases = ['a']\n", "aliases = ['b']\n"), "aliases = ['a', 'b']\n");
  EXPECT_EQ(Outcome("aliases = ['a']\n", "", "aliases = ['a', 'b']\n"), "aliases = ['b']\n");
  EXPECT_EQ(Outcome("aliases = [\n  'a', # Old.\n]\n", "aliases = [\n  'a', # Old.\n  # New.\n  'b'\n]\n",
                    "aliases = [\n  'c',  # Too.\n  'a', # Old.\n]\n"),
            "aliases = [\n  'c',  # Too.\n  'a', # Old.\n  # New.\n  'b',\n]\n");
}

TEST(Merge, OtherListsMergeOnlyIfTheyAreNamesAndNoneIsReplacedTwice) {
  EXPECT_EQ(InActor("t = ['a']\n", "t = ['a', 'b']\n", "t = ['a', 'c']\n"), "t = ['a', 'b', 'c']\n");
  EXPECT_THAT(InActor("t = ['a']\n", "t = ['b']\n", "t = ['c']\n"), HasSubstr("changed in two ways"));
  EXPECT_THAT(InActor("t = [1, 2]\n", "t = [3, 2]\n", "t = [1, 4]\n"), HasSubstr("changed in two ways"));
}

TEST(Merge, TwoIdsForOneSidecarConflict) {
  EXPECT_EQ(Outcome("", "version = 1\nid = \"a\"\n", "version = 1\nid = \"b\"\nname = \"n\"\n"),
            "version = 1\n" + Marked("id = \"a\"\n", "id = \"b\"\n") +
                "name = \"n\"\n2: id was added on both sides, with different values\n");
}

TEST(Merge, KeepsLineEndingsAndTheByteOrderMark) {
  EXPECT_EQ(Outcome("\xef\xbb\xbfv = 1\r\nw = 1", "\xef\xbb\xbfv = 1\r\nw = 1\r\nx = 1",
                    "\xef\xbb\xbfv = 1\r\nw = 2\r\ny = 1"),
            "\xef\xbb\xbfv = 1\r\nw = 2\r\nx = 1\r\ny = 1");
  EXPECT_EQ(Outcome("v = 1\n", "v = 1\nw = 1\n", "v = 2\r\n"), "v = 2\r\nw = 1\r\n");
  EXPECT_EQ(Outcome("v = 1\r\nw = 1\n", "v = 2\r\nw = 1\n", "v = 1\r\nw = 2\n"), "v = 2\r\nw = 2\n");
  EXPECT_THAT(Outcome("v = 1\r\n", "v = 2\r\n", "v = 3\r\n"), HasSubstr("v = 2\r\n=======\r\nv = 3\r\n"));
}

TEST(Merge, SaysWhichSideIsNotToml) {
  EXPECT_THAT(Outcome("v = 1\n", "v = 2\n", "v = 1\nw =\n"),
              testing::StartsWith("failed: their version is not valid TOML"));
}

TEST(Merge, TheCheckNoticesAValueThatIsLostOrMisplaced) {
  const toml::table base = *ParseAnyToml(ActorText("a") + ActorText("b"));
  const toml::table ours = *ParseAnyToml(ActorText("a", "x = 1\n") + ActorText("b"));
  const toml::table theirs = *ParseAnyToml(ActorText("a") + ActorText("b") + "[[lights]]\ny = 1\n");
  const auto passes = [&](const std::string& text) {
    return HasMergedValues({&base, &ours, &theirs}, *ParseAnyToml(text));
  };
  EXPECT_TRUE(passes(ActorText("a", "x = 1\n") + ActorText("b") + "[[lights]]\ny = 1\n"));
  EXPECT_FALSE(passes(ActorText("a", "x = 1\n") + ActorText("b")));
  EXPECT_FALSE(passes(ActorText("a") + ActorText("b", "x = 1\n") + "[[lights]]\ny = 1\n"));
}

}  // namespace
}  // namespace galley::merge
