// What a cook may rest on besides its own settings: the other sources of its set, and its spare settings.
#include <gmock/gmock.h>

#include "pipeline/graph/source_sets.h"
#include "pipeline/toy_project.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

std::string CookedText(const ToyProject& project, const std::string& name) {
  return project.Published().at(name).bytes;
}

TEST(Sets, ASourceIsPlannedAgainWhenASiblingComesOrGoes) {
  ToyProject project({{"a~1.toy", "one"}, {"b~1.toy", "other set"}, {"sub/a~3.toy", "other folder"}});
  project.Cook();
  EXPECT_EQ(CookedText(project, "a~1.toy"), "one");

  project.Write("a~2.toy", "two");
  EXPECT_THAT(project.Cook().cooks, ElementsAre("one", "two"));
  EXPECT_EQ(CookedText(project, "a~1.toy"), "one+a~2.toy");
  EXPECT_THAT(project.Cook().cooks, IsEmpty());

  project.Write("a~2.toy", "edited");
  EXPECT_THAT(project.Cook().cooks, ElementsAre("edited"));
  EXPECT_EQ(CookedText(project, "a~2.toy"), "edited+a~1.toy");

  project.Move("a~2.toy", "b~2.toy");
  project.Cook();
  EXPECT_EQ(CookedText(project, "a~1.toy"), "one");
  EXPECT_EQ(CookedText(project, "b~1.toy"), "other set+b~2.toy");

  project.Remove("b~2.toy");
  project.Cook();
  EXPECT_EQ(CookedText(project, "b~1.toy"), "other set");
}

TEST(Sets, ManyFoldersKeepTheirSetsWhenOnlyASettingChanges) {
  ToyProject project;
  for (int folder = 0; folder < 20; ++folder) {
    for (const char* name : {"/a~1.toy", "/a~2.toy"}) project.Write(std::to_string(folder) + name, "x");
  }
  project.Cook();
  project.Write("galley.toml", "[settings]\nflavour = 'mint'\n");
  project.Cook();
  for (int folder = 0; folder < 20; ++folder) {
    const std::string prefix = std::to_string(folder);
    EXPECT_THAT(CookedText(project, prefix + "/a~1.toy"), testing::HasSubstr(prefix + "/a~2.toy"));
  }
}

TEST(Sets, TheMembersOfATooLargeSetCountAsAlone) {
  ToyProject project;
  for (std::size_t i = 0; i < SourceSets::kLargestSet; ++i)
    project.Write("a~" + std::to_string(i) + ".toy", "x");
  project.Cook();
  const std::string in_set = CookedText(project, "a~0.toy");
  EXPECT_NE(in_set, "x");

  project.Write("a~more.toy", "x");
  project.Cook();
  EXPECT_EQ(CookedText(project, "a~0.toy"), "x");
  project.Write("a~most.toy", "y");
  EXPECT_THAT(project.Cook().cooks, ElementsAre("y"));

  project.Remove("a~more.toy");
  project.Remove("a~most.toy");
  project.Cook();
  EXPECT_EQ(CookedText(project, "a~0.toy"), in_set);
}

TEST(SpareSettings, OnlyAJobThatAsksForThemRestsOnThem) {
  ToyProject project(
      {{"asks.toy", "ask"}, {"plain.toy", "plain"}, {"galley.toml", "[settings]\nspare = 'one'\n"}});
  EXPECT_THAT(project.Cook().cooks, SizeIs(2));

  project.Write("galley.toml", "[settings]\nspare = 'two'\n");
  EXPECT_THAT(project.Cook().cooks, ElementsAre("ask"));
  EXPECT_EQ(CookedText(project, "asks.toy"), "ask+two");

  project.Write("galley.toml", "[settings]\nspare = 'one'\n");
  EXPECT_THAT(project.Cook().cooks, IsEmpty());
  EXPECT_EQ(CookedText(project, "asks.toy"), "ask+one");
}

TEST(SpareSettings, TwinsWithDifferentSparesShareNoResult) {
  ToyProject project({{"a.toy", "ask"}, {"b.toy", "ask"}, {"b.toy.meta", "[settings]\nspare = 'own'\n"}});
  project.Cook();
  EXPECT_EQ(CookedText(project, "a.toy"), "ask+");
  EXPECT_EQ(CookedText(project, "b.toy"), "ask+own");
}

}  // namespace
}  // namespace galley::test
