// Ids and names, through moves and copies.
#include <gmock/gmock.h>

#include "pipeline/registry/naming.h"
#include "pipeline/toy_project.h"

namespace galley::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Identity : public testing::Test {
 protected:
  void SetUp() override {
    project.Cook();
    id = IdOf("car.toy");
  }

  AssetId IdOf(const std::string& name) const { return project.Published().at(name).id; }

  ToyProject project{{{"car.toy", "part wheel\npart door"}}};
  AssetId id;
};

TEST_F(Identity, ANewIdIsPinned) {
  EXPECT_EQ(id.ToString(), "7bf12a07-30d2-8538-bcaf-66678709dc26");
}

TEST_F(Identity, TheIdsOfSubAssetsArePinned) {
  project.Write("car.toy.meta", "id = '42d415a6-6db1-8a43-bcd0-c3a20d17a118'");
  project.Cook();
  EXPECT_EQ(IdOf("car.toy#toy/wheel").ToString(), "0680a1af-3de4-8a87-bc0f-33df041b6c94");
}

TEST_F(Identity, ANamespaceGivesOtherIds) {
  ToyProject other({{"car.toy", project.Read("car.toy")},
                    {"galley.toml", "namespace = '11111111-2222-3333-4444-555555555555'"}});
  other.Cook();

  EXPECT_NE(other.Published().at("car.toy").id, id);
}

TEST_F(Identity, SubAssetsKeepTheirIdsWhenOthersComeGoAndMove) {
  const AssetId door = IdOf("car.toy#toy/door");
  project.Write("car.toy", "part door\npart roof");
  project.Cook();
  EXPECT_EQ(IdOf("car.toy#toy/door"), door);

  project.Write("car.toy", "part hatch");
  project.Write("car.toy.meta", project.Read("car.toy.meta") + "[renamed]\n'toy/hatch' = 'door'\n");
  project.Cook();
  EXPECT_EQ(IdOf("car.toy#toy/hatch"), door);
}

TEST_F(Identity, AMoveWithTheSidecarKeepsTheIdAndRunsNothing) {
  project.Move("car.toy", "garage/auto.toy");
  project.Move("car.toy.meta", "garage/auto.toy.meta");
  const CookResults results = project.Cook();

  EXPECT_EQ(IdOf("garage/auto.toy"), id);
  EXPECT_THAT(results.imports, IsEmpty());
  EXPECT_THAT(results.cooks, IsEmpty());
}

TEST_F(Identity, AMoveWithoutTheSidecarIsMatchedByContentAndTheSidecarFollows) {
  const std::string sidecar =
      "# Keep me.\n" + project.Read("car.toy.meta") + "[settings]\nflavour = 'mint'\n";
  project.Write("car.toy.meta", sidecar);
  project.Cook();
  project.Move("car.toy", "garage/auto.toy");

  EXPECT_THAT(project.Cook().cooks, IsEmpty());
  EXPECT_EQ(IdOf("garage/auto.toy"), id);
  EXPECT_EQ(project.Read("garage/auto.toy.meta"), sidecar);
  EXPECT_FALSE(project.Has("car.toy.meta"));
}

TEST_F(Identity, ANewFileWhereAMovedOneWasGetsAnotherId) {
  project.Move("car.toy", "z.toy");
  project.Move("car.toy.meta", "z.toy.meta");
  project.Write("car.toy", "new");
  project.Cook();

  EXPECT_EQ(IdOf("z.toy"), id);
  EXPECT_NE(IdOf("car.toy"), id);
}

TEST_F(Identity, ACopyWithItsSidecarGetsANewIdAndKeepsItsComments) {
  project.Write("a_copy.toy", project.Read("car.toy"));
  project.Write("a_copy.toy.meta", "# Keep me.\r\nid = \"" + id.ToString() + "\" # and me\r\n");
  project.Cook();

  EXPECT_EQ(IdOf("car.toy"), id);
  EXPECT_EQ(project.Read("a_copy.toy.meta"),
            "# Keep me.\r\nid = \"" + IdOf("a_copy.toy").ToString() + "\" # and me\r\n");
}

TEST_F(Identity, TheSameFileGetsTheSameIdAnywhereAndAnotherFileDoesNot) {
  ToyProject same({{"car.toy", project.Read("car.toy")}});
  ToyProject other(Files{{"car.toy", "another car"}});
  same.Cook();
  other.Cook();

  EXPECT_EQ(same.Published().at("car.toy").id, id);
  EXPECT_NE(other.Published().at("car.toy").id, id);
}

TEST_F(Identity, ANewIdComesFromTheBytesThatFirstCook) {
  ToyProject mended(Files{{"car.toy", "fail"}});
  mended.Cook();
  mended.Write("car.toy", project.Read("car.toy"));
  mended.Cook();

  EXPECT_EQ(mended.Published().at("car.toy").id, id);
}

TEST_F(Identity, ANewIdComesFromTheNewBytesOfAFileThatChangesAfterTheScan) {
  ToyProject racing(Files{{"car.toy", "half saved"}});
  const auto coordinator = racing.Open();
  Ok(coordinator->Scan());
  racing.Write("car.toy", project.Read("car.toy"));
  TickUntilIdle(*coordinator);
  Ok(coordinator->Close());

  EXPECT_EQ(racing.Published().at("car.toy").id, id);
}

TEST_F(Identity, AnotherFileAtThePathOfADeletedOneGetsAnotherId) {
  project.Remove("car.toy.meta");
  project.Write("car.toy", "another car");
  project.Cook();

  EXPECT_NE(IdOf("car.toy"), id);
}

TEST_F(Identity, AFileThatLosesOnlyItsSidecarKeepsItsId) {
  project.Write("car.toy", "edited");
  project.Cook();
  project.Remove("car.toy.meta");
  project.Cook();

  EXPECT_EQ(IdOf("car.toy"), id);
  EXPECT_THAT(project.Read("car.toy.meta"), HasSubstr(id.ToString()));
}

/// A different file has arrived with the same id as the car's.
class IdClash : public Identity {
 protected:
  void SetUp() override {
    Identity::SetUp();
    project.Write("bus.toy", "part horn");
    project.Write("bus.toy.meta", project.Read("car.toy.meta"));
  }

  void ExpectErrorAndNoRewrite() {
    EXPECT_THAT(project.Cook().diagnostics,
                Contains(AllOf(HasSubstr("bus.toy.meta"), HasSubstr("car.toy"), HasSubstr("user.toy"))));
    EXPECT_EQ(project.Read("bus.toy.meta"), project.Read("car.toy.meta"));
    EXPECT_FALSE(project.Published().contains("user.toy"));
  }

  void Refer(AssetId target, const std::string& before = "") {
    project.Write("user.toy", before + "use asset:" + target.ToString());
  }
};

TEST_F(IdClash, IsSettledWithANoteIfNothingRefersToTheId) {
  Listener listener;
  const auto coordinator = project.Open();
  coordinator->SetObserver(&listener);
  Ok(coordinator->Scan());
  TickUntilIdle(*coordinator);
  Ok(coordinator->Close());

  EXPECT_EQ(IdOf("car.toy"), id);
  EXPECT_THAT(listener.lines,
              ElementsAre(AllOf(HasSubstr("car.toy"), HasSubstr(IdOf("bus.toy").ToString()))));
}

TEST_F(IdClash, IsAnErrorIfASourceRefersToTheId) {
  Refer(id);
  ExpectErrorAndNoRewrite();
}

TEST_F(IdClash, IsAnErrorIfASourceRefersToASubAssetOfTheHolder) {
  Refer(IdOf("car.toy#toy/door"));
  ExpectErrorAndNoRewrite();
}

TEST_F(IdClash, IsAnErrorIfASourceRefersToASubAssetOfTheNewcomer) {
  Refer(DeriveSubAssetId(id, Kind("toy"), "horn"));
  ExpectErrorAndNoRewrite();
}

TEST_F(IdClash, IsAnErrorIfTheReferenceIsInAFileThatCannotBeImported) {
  Refer(id, "fail\n");
  ExpectErrorAndNoRewrite();
}

TEST_F(IdClash, IsAnErrorEvenIfTheReferrerWasNotAskedFor) {
  Refer(id);
  const auto coordinator = project.Open();
  Ok(coordinator->Enqueue("bus.toy"));
  TickUntilIdle(*coordinator);
  Ok(coordinator->Close());

  EXPECT_EQ(project.Read("bus.toy.meta"), project.Read("car.toy.meta"));
}

TEST_F(IdClash, IsNoErrorForAByteForByteCopy) {
  Refer(id);
  project.Write("bus.toy", project.Read("car.toy"));

  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_THAT(project.Published().at("user.toy").dependencies, ElementsAre("car.toy"));
}

/// A folder has been copied with its sidecars, and a source refers by id to the toy in it.
class CopiedFolder : public testing::Test {
 protected:
  void SetUp() override {
    project.Cook();
    project.Write("user.toy", "use asset:" + project.Published().at("old/car.toy").id.ToString());
    project.Cook();
    std::filesystem::copy(project.folder / "old", project.folder / "new");
  }

  void ExpectClash() {
    EXPECT_THAT(project.Cook().diagnostics,
                Contains(AllOf(HasSubstr("new/car.toy.meta"), HasSubstr("user.toy"))));
    EXPECT_THAT(project.Read("new/car.toy.meta"), testing::StartsWith(project.Read("old/car.toy.meta")));
  }

  ToyProject project{{{"old/car.toy", "read data.txt\nuse wheel.toy"},
                      {"old/data.txt", "data"},
                      {"old/wheel.toy", "paint coat.paint red"},
                      {"old/coat.paint", "gloss"}}};
};

TEST_F(CopiedFolder, GetsNewIdsIfAllThatItUsesIsTheSame) {
  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_THAT(project.Published().at("user.toy").dependencies, ElementsAre("old/car.toy"));
  EXPECT_EQ(project.Tree("GameData"), project.CleanCook());
}

TEST_F(CopiedFolder, ClashesIfAFileThatItReadsDiffers) {
  project.Write("new/data.txt", "other data");
  ExpectClash();
}

TEST_F(CopiedFolder, ClashesIfASourceThatItLeadsToDiffers) {
  project.Write("new/coat.paint", "matte");
  ExpectClash();
}

TEST_F(CopiedFolder, ClashesIfItsSettingsDiffer) {
  project.Write("new/car.toy.meta", project.Read("new/car.toy.meta") + "[settings]\nflavour = 'mint'\n");
  ExpectClash();
}

TEST_F(IdClash, EndsWithTheLastReference) {
  Refer(id);
  project.Cook();
  project.Write("user.toy", "nothing");

  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_NE(IdOf("bus.toy"), id);
}

TEST_F(IdClash, EndsUnderWatchWhenEitherSourceGetsANewId) {
  Refer(id);
  const auto coordinator = project.Open();
  Ok(coordinator->Watch(WatchMethod::kEvents));
  TickUntilIdle(*coordinator);
  project.NewId("car.toy");
  TickUntil(*coordinator, [&] {
    return coordinator->GetProgress().IsIdle() && coordinator->GetRegistry().Counts().failed == 0;
  });
  Ok(coordinator->Close());

  EXPECT_EQ(IdOf("bus.toy"), id);
  EXPECT_THAT(project.Published().at("user.toy").dependencies, ElementsAre("bus.toy"));
  EXPECT_EQ(project.Tree("GameData"), project.CleanCook());
}

TEST_F(Identity, ACopyWithNoHistoryIsAnErrorNamingBoth) {
  const std::string sidecar = project.Read("car.toy.meta");
  ToyProject fresh({{"a.toy", "a"}, {"a.toy.meta", sidecar}, {"b.toy", "b"}, {"b.toy.meta", sidecar}});
  const CookResults results = fresh.Cook();

  EXPECT_EQ(results.counts.failed, 2);
  EXPECT_THAT(results.diagnostics, Each(AllOf(HasSubstr("a.toy"), HasSubstr("b.toy"))));
  EXPECT_EQ(fresh.Read("b.toy.meta"), sidecar);
}

TEST_F(Identity, ASidecarNamesItsAssetsAndAClashIsAnError) {
  project.Write("car.toy.meta", project.Read("car.toy.meta") + "name = 'hero'\n");
  project.Cook();
  EXPECT_EQ(IdOf("hero"), id);
  EXPECT_TRUE(project.Published().contains("hero#toy/wheel"));

  project.Write("van.toy", "van");
  project.Write("van.toy.meta", "name = 'hero'\n");
  EXPECT_THAT(project.Cook().diagnostics, Contains(AllOf(HasSubstr("van.toy"), HasSubstr("car.toy"))));
  EXPECT_EQ(IdOf("hero"), id);
}

TEST_F(Identity, FrozenFailsRatherThanWriteASidecar) {
  project.Write("van.toy", "van");
  project.options.frozen = true;
  EXPECT_THAT(project.Cook().diagnostics, ElementsAre(HasSubstr("van.toy: has no sidecar")));
  EXPECT_FALSE(project.Has("van.toy.meta"));

  project.options.frozen = false;
  EXPECT_EQ(project.Cook().counts.failed, 0);
}

}  // namespace
}  // namespace galley::test
