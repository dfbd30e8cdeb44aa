#include <gmock/gmock.h>

#include "pipeline/registry/naming.h"
#include "pipeline/toy_project.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr AssetId kCar{{1}};
constexpr AssetId kWheel{{2}};
constexpr AssetId kGloss{{3}};

std::string Written(AssetId id) {
  return "asset:" + id.ToString();
}

/// The car sorts first, so it is imported before the ids that it names are anyone's.
class ReferenceById : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(project.Tree("GameData"), project.CleanCook()); }
  Names CarUses() const { return project.Published().at("car.toy").dependencies; }

  AssetId hub = DeriveSubAssetId(kWheel, Kind("toy"), "hub");
  AssetId rim = DeriveSubAssetId(kWheel, Kind("paint"), "rim");
  ToyProject project{{{"car.toy", "paint " + Written(rim) + " red"},
                      {"car.toy.meta", NewSidecarText(kCar)},
                      {"gloss.paint", "gloss"},
                      {"gloss.paint.meta", NewSidecarText(kGloss)},
                      {"wheel.toy", "part hub\nshade rim"},
                      {"wheel.toy.meta", NewSidecarText(kWheel)}}};
};

TEST_F(ReferenceById, FindsMainAssetsAndSubAssetsAndCarriesRequests) {
  project.Write("car.toy", "use " + Written(hub) + "\npaint " + Written(rim) + " red\npaint " +
                               Written(kGloss) + " blue");
  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_THAT(CarUses(), ElementsAre("wheel.toy#toy/hub", "wheel.toy#paint/rim", "gloss.paint"));
  EXPECT_EQ(project.Published().at("wheel.toy#paint/rim").bytes, "rim+red");
  EXPECT_EQ(project.Published().at("gloss.paint").bytes, "gloss+blue");
  EXPECT_THAT(project.Cook().imports, IsEmpty());
}

TEST_F(ReferenceById, FollowsAMoveAndARenameWithNoCook) {
  project.Cook();
  project.Move("wheel.toy", "tyre.toy");
  project.Move("wheel.toy.meta", "tyre.toy.meta");
  EXPECT_THAT(project.Cook().cooks, IsEmpty());
  EXPECT_THAT(CarUses(), ElementsAre("tyre.toy#paint/rim"));

  project.Write("tyre.toy", "shade edge");
  project.Write("tyre.toy.meta", project.Read("tyre.toy.meta") + "[renamed]\n'paint/edge' = 'rim'\n");
  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_EQ(project.Published().at("tyre.toy#paint/edge").bytes, "edge+red");
  EXPECT_THAT(CarUses(), ElementsAre("tyre.toy#paint/edge"));
}

TEST_F(ReferenceById, GetsAPlaceholderWhileItsTargetIsGone) {
  project.Cook();
  project.Write("wheel.toy", "part hub");
  EXPECT_THAT(project.Cook().diagnostics, ElementsAre(HasSubstr(Written(rim) + " is not in the project")));
  EXPECT_THAT(CarUses(), ElementsAre("builtin:primer"));
  project.Write("wheel.toy", "shade rim");
  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_THAT(CarUses(), ElementsAre("wheel.toy#paint/rim"));
}

TEST_F(ReferenceById, MendsUnderWatchWhenItsSourceComesBack) {
  project.Cook();
  const auto coordinator = project.Open();
  Ok(coordinator->Watch(WatchMethod::kEvents));
  project.Remove("wheel.toy");
  TickUntil(*coordinator, [&] { return CarUses() == Names{"builtin:primer"}; });
  project.Write("wheel.toy", "part hub\nshade rim");
  TickUntil(*coordinator, [&] { return CarUses() == Names{"wheel.toy#paint/rim"}; });
  TickUntilIdle(*coordinator);
  Ok(coordinator->Close());
}

TEST_F(ReferenceById, OfTheWrongKindIsAnError) {
  project.Write("car.toy", "use " + Written(rim));
  EXPECT_THAT(project.Cook().diagnostics, ElementsAre(HasSubstr("in \"wheel.toy\", is a paint instead")));
}

TEST_F(ReferenceById, InACycleNamesTheChain) {
  project.Write("car.toy", "use " + Written(kWheel));
  project.Write("wheel.toy", "use " + Written(kCar));
  EXPECT_THAT(project.Cook().diagnostics, testing::Contains(HasSubstr("car.toy -> wheel.toy -> car.toy")));
}

TEST(WrittenReference, MayStartAtTheProjectsFolderAndNameASubAsset) {
  ToyProject project({{"cars/fast/car.toy", "use /parts/a#1.toy#toy/hub"}, {"parts/a#1.toy", "part hub"}});
  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_THAT(project.Published().at("cars/fast/car.toy").dependencies, ElementsAre("parts/a#1.toy#toy/hub"));
}

}  // namespace
}  // namespace galley::test
