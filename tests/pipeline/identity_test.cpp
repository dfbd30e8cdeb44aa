// Ids and names, through moves and copies.
#include <gmock/gmock.h>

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

TEST_F(Identity, IdsArePinned) {
  EXPECT_EQ(id.ToString(), "42d415a6-6db1-8a43-bcd0-c3a20d17a118");
  EXPECT_EQ(IdOf("car.toy#toy/wheel").ToString(), "0680a1af-3de4-8a87-bc0f-33df041b6c94");
}

TEST_F(Identity, ANamespaceGivesOtherIds) {
  ToyProject other(
      {{"car.toy", "car"}, {"galley.toml", "namespace = '11111111-2222-3333-4444-555555555555'"}});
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
