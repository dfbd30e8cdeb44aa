// A change reruns just the jobs that it affects, and the result is that of a clean cook.
#include <gmock/gmock.h>

#include "pipeline/toy_project.h"

namespace galley::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Incremental : public testing::Test {
 protected:
  void SetUp() override { first = project.Cook(); }
  void TearDown() override { EXPECT_EQ(project.Tree("GameData"), project.CleanCook()); }

  ToyProject project{{{"car.toy", "read car.txt\npaint coats/gloss.paint red\npart wheel"},
                      {"car.txt", "body"},
                      {"ball.toy", "ball"},
                      {"coats/gloss.paint", "gloss"}}};
  CookResults first;
};

TEST_F(Incremental, TheFirstCookPublishesEverythingAndWritesSidecars) {
  const auto published = project.Published();

  EXPECT_THAT(first.cooks, ElementsAre("ball", "body", "gloss", "wheel"));
  EXPECT_THAT(published.at("car.toy").dependencies, ElementsAre("coats/gloss.paint", "car.toy#toy/wheel"));
  EXPECT_EQ(published.at("coats/gloss.paint").bytes, "gloss+red");
  EXPECT_THAT(project.Read("ball.toy.meta"), HasSubstr(published.at("ball.toy").id.ToString()));
  EXPECT_FALSE(project.Has("car.txt.meta"));
}

TEST_F(Incremental, NewTimestampsRunNothing) {
  const Files before = project.Tree();
  for (const auto& [path, text] : before) project.Write(path, text);
  const CookResults results = project.Cook();

  EXPECT_THAT(results.imports, IsEmpty());
  EXPECT_THAT(results.cooks, IsEmpty());
  EXPECT_EQ(project.Tree(), before);
}

TEST_F(Incremental, NewBytesOfTheSameSizeAndTimestampCook) {
  const fs::file_time_type time = fs::last_write_time(project.folder / "ball.toy");
  project.Write("ball.toy", "bell");
  fs::last_write_time(project.folder / "ball.toy", time);

  EXPECT_THAT(project.Cook().cooks, ElementsAre("bell"));
}

TEST_F(Incremental, AnInputRerunsItsImportAndOnlyTheCooksWhoseProductsChange) {
  project.Write("car.txt", "chassis");

  EXPECT_THAT(project.Cook().cooks, ElementsAre("chassis"));
}

TEST_F(Incremental, AReferenceRerunsNothing) {
  project.Write("coats/gloss.paint", "matt");
  const CookResults results = project.Cook();

  EXPECT_THAT(results.imports, ElementsAre("matt"));
  EXPECT_THAT(results.cooks, ElementsAre("matt"));
}

TEST_F(Incremental, ASettingRerunsOnlyTheCooksThatTakeIt) {
  project.Write("galley.toml", "[[rules]]\nmatch = ['ball.*', 'coats/**']\nflavour = 'mint'\n");
  CookResults results = project.Cook();
  EXPECT_THAT(results.imports, IsEmpty());
  EXPECT_THAT(results.cooks, ElementsAre("ball"));
  EXPECT_EQ(project.Published().at("ball.toy").bytes, "ball+mint");

  project.Write("ball.toy.meta", project.Read("ball.toy.meta") + "[settings]\nflavour = 'lime'\n");
  EXPECT_THAT(project.Cook().cooks, ElementsAre("ball"));
  EXPECT_EQ(project.Published().at("ball.toy").bytes, "ball+lime");
}

TEST_F(Incremental, ACookersVersionRerunsOnlyThatCooker) {
  project.bench.paint_version = 2;
  const CookResults results = project.Cook();

  EXPECT_THAT(results.imports, IsEmpty());
  EXPECT_THAT(results.cooks, ElementsAre("gloss"));
}

TEST_F(Incremental, RequestsFollowThePresentSources) {
  project.Write("van.toy", "paint coats/gloss.paint white");
  project.Cook();
  EXPECT_THAT(project.Published().at("van.toy").dependencies, ElementsAre("coats/gloss.paint#paint/white"));

  project.Remove("car.toy");
  EXPECT_THAT(project.Cook().cooks, IsEmpty());
  EXPECT_THAT(project.Published().at("van.toy").dependencies, ElementsAre("coats/gloss.paint"));
  EXPECT_EQ(project.Published().at("coats/gloss.paint").bytes, "gloss+white");
}

TEST_F(Incremental, GoingBackComesFromTheStore) {
  project.Write("car.txt", "chassis");
  project.Cook();
  project.Write("car.txt", "body");
  const CookResults results = project.Cook();

  EXPECT_THAT(results.imports, IsEmpty());
  EXPECT_THAT(results.cooks, IsEmpty());
}

TEST_F(Incremental, IdenticalDataCooksAndShipsOnce) {
  const std::size_t files_before = project.Tree("GameData").size();
  for (int i = 0; i < 20; ++i) project.Write("copy" + std::to_string(i) + ".toy", "twin");

  EXPECT_THAT(project.Cook().cooks, ElementsAre("twin"));
  EXPECT_EQ(project.Tree("GameData").size(), files_before + 1);
}

TEST_F(Incremental, WhatIsDeletedOrEditedInGameDataIsPutBackWithoutAJob) {
  for (const auto& [path, bytes] : project.Tree("GameData")) {
    project.Write(path, std::string(bytes.size(), '?'));
    EXPECT_THAT(project.Cook().cooks, IsEmpty()) << path;
    EXPECT_EQ(project.Read(path), bytes);
  }
  project.Remove("GameData");
  EXPECT_THAT(project.Cook().cooks, IsEmpty());
}

TEST_F(Incremental, ADeletedSourceLeavesNothingInGameData) {
  project.Remove("ball.toy");
  project.Cook();

  EXPECT_FALSE(project.Published().contains("ball.toy"));
}

}  // namespace
}  // namespace galley::test
