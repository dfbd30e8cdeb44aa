// Cooks that read what their assets refer to, and requests that pass through a source.
#include <gmock/gmock.h>

#include "pipeline/toy_project.h"

namespace galley::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

Files Workshop() {
  return {{"car.toy", "car\ncast axle.toy"},
          {"axle.toy", "axle\nuse wheel.toy\ncoat red.paint"},
          {"wheel.toy", "wheel"},
          {"red.paint", "red"}};
}

TEST(ProductEdges, ACookRunsAgainOnlyWhenAProductThatItReadsChanges) {
  ToyProject project(Workshop());
  project.Cook();
  EXPECT_EQ(project.Published().at("car.toy#cast/cast").bytes, "<axle><wheel>");
  EXPECT_THAT(project.Published().at("car.toy#cast/cast").dependencies, ElementsAre());
  project.Write("wheel.toy", "tyre");
  EXPECT_THAT(project.Cook().cooks, ElementsAre("<axle><tyre>", "tyre"));
  project.Write("wheel.toy", "tyre\nsay hello");
  project.Write("red.paint", "crimson");
  EXPECT_THAT(project.Cook().cooks, ElementsAre("crimson"));
  EXPECT_EQ(project.Tree("GameData"), project.CleanCook());
}

TEST(ProductEdges, AProductThatTheStoreHasLostIsImportedAgain) {
  ToyProject project(Workshop());
  project.Cook();
  project.Remove(".galley/store");
  project.Write("axle.toy", "shaft\nuse wheel.toy");
  EXPECT_THAT(project.Cook().diagnostics, ElementsAre());
  EXPECT_EQ(project.Published().at("car.toy#cast/cast").bytes, "<shaft><wheel>");
}

TEST(ProductEdges, AChangeDuringTheCookIsNotMissed) {
  ToyProject project(Workshop());
  project.Cook();
  project.Write("wheel.toy", "stall");
  project.bench.ShutGate();
  const auto coordinator = project.Open();
  Ok(coordinator->Scan());
  TickUntil(*coordinator, [&] { return project.bench.IsAnyoneHeld(); });
  project.Write("wheel.toy", "rim");
  Listener listener;
  Ok(coordinator->Enqueue("wheel.toy", Priority::kImmediate, listener.Callback()));
  TickUntil(*coordinator, [&] { return !listener.events.empty(); });
  project.bench.OpenGate();
  TickUntilIdle(*coordinator);
  Ok(coordinator->Close());
  EXPECT_EQ(project.Published().at("car.toy#cast/cast").bytes, "<axle><rim>");
}

TEST(ProductEdges, ACycleOrAMissingTargetFailsUntilItIsMended) {
  for (const char* wheel : {"use car.toy", "cast car.toy", "use gone.toy"}) {
    Files files = Workshop();
    files["wheel.toy"] = wheel;
    files["car.toy"] += "\nuse axle.toy";
    ToyProject project(files);
    EXPECT_THAT(project.Cook().diagnostics, Contains(HasSubstr("car.toy:"))) << wheel;
    project.Write("wheel.toy", "wheel");
    EXPECT_THAT(project.Cook().diagnostics, ElementsAre()) << wheel;
    EXPECT_EQ(project.Tree("GameData"), project.CleanCook());
  }
}

TEST(PassedRequests, ReachTheTargetAndLeaveWithTheirMaker) {
  ToyProject project(Workshop());
  project.Cook();
  EXPECT_EQ(project.Published().at("red.paint").bytes, "red+cast");
  project.Remove("car.toy");
  project.Cook();
  EXPECT_EQ(project.Published().at("red.paint").bytes, "red");
}

}  // namespace
}  // namespace galley::test
