// The scheduler, one task at a time. Nothing here depends on threads or on real time.
#include <gmock/gmock.h>

#include "pipeline/stepped_pipeline.h"

namespace galley::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const ImportEvent& LastEventOf(const SteppedPipeline& pipeline, std::string_view path) {
  const std::vector<ImportEvent>& events = pipeline.heard.events;
  const auto found = std::find_if(events.rbegin(), events.rend(),
                                  [&](const ImportEvent& each) { return each.path == path; });
  if (found == events.rend()) throw std::runtime_error("there was no event for " + std::string(path));
  return *found;
}

/// Runs tasks until the next import has ended, and returns the text of its source.
std::string RunAnImport(SteppedPipeline& pipeline) {
  Names imports;
  pipeline.RunUntil([&] { return !(imports = pipeline.bench.TakeImports()).empty(); });
  return imports.front();
}

TEST(SteppedScheduler, AnUrgentSourceLendsItsPriorityToAllThatItWaitsFor) {
  SteppedPipeline pipeline({{"a.toy", "idle"},
                            {"car.toy", "car\nuse wheel.toy"},
                            {"tyre.toy", "tyre"},
                            {"wheel.toy", "wheel\nuse tyre.toy"}});
  for (const char* path : {"a.toy", "tyre.toy", "wheel.toy"}) pipeline.Enqueue(path, Priority::kBackground);
  pipeline.Enqueue("car.toy", Priority::kImmediate);
  pipeline.RunUntil([&] {
    pipeline.Pass(0ms);
    return pipeline.Published().contains("car.toy");
  });
  EXPECT_THAT(pipeline.heard.Paths(), ElementsAre("tyre.toy", "wheel.toy", "car.toy"));
  EXPECT_THAT(pipeline.bench.TakeImports(), Not(Contains("idle")));
}

TEST(SteppedScheduler, RaisingASourceRaisesItsCookThatIsAlreadyInThePool) {
  SteppedPipeline pipeline({{"a.toy", "a"}, {"b.toy", "b"}});
  pipeline.Scan();
  RunAnImport(pipeline);
  RunAnImport(pipeline);
  pipeline.Enqueue("b.toy", Priority::kImmediate);
  pipeline.Finish();
  EXPECT_THAT(pipeline.cooked, ElementsAre("b", "a"));
}

TEST(SteppedScheduler, ACycleFailsWithItsChainInAnyOrderAndLeavesNoSidecar) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    SteppedPipeline pipeline({{"a.toy", "use b.toy"}, {"b.toy", "b\nuse a.toy"}, {"c.toy", "c"}});
    pipeline.Scan();
    pipeline.Finish(seed);
    EXPECT_THAT(LastEventOf(pipeline, "a.toy").diagnostics.at(0).message,
                HasSubstr("a.toy -> b.toy -> a.toy"));
    EXPECT_EQ(LastEventOf(pipeline, "b.toy").outcome, ImportOutcome::kFailed);
    EXPECT_EQ(pipeline.Published(), Files({{"c.toy", "c"}}));
    EXPECT_FALSE(pipeline.Has("a.toy.meta") || pipeline.Has("b.toy.meta"));
  }
}

TEST(SteppedScheduler, NoSourceOfAChainThatEndsInABrokenLinkGetsASidecar) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SteppedPipeline pipeline({{"a.toy", "a\nuse b.toy\nuse d.toy"},
                              {"b.toy", "b\nuse gone.toy\nuse d.toy"},
                              {"d.toy", "d\nuse e.toy"},
                              {"e.toy", "e"}});
    pipeline.Scan();
    pipeline.Finish(seed);
    EXPECT_EQ(pipeline.Published(), Files({{"d.toy", "d"}, {"e.toy", "e"}}));
    EXPECT_TRUE(pipeline.Has("d.toy.meta"));
    EXPECT_FALSE(pipeline.Has("a.toy.meta") || pipeline.Has("b.toy.meta"));
  }
}

TEST(SteppedScheduler, ASourceThatIsCancelledAfterItsImportIsNeverCooked) {
  SteppedPipeline pipeline(Files{{"a.toy", "a"}});
  pipeline.Scan();
  RunAnImport(pipeline);
  EXPECT_TRUE(pipeline.Cancel("a.toy"));
  EXPECT_FALSE(pipeline.Cancel("a.toy"));
  pipeline.Finish();
  EXPECT_EQ(LastEventOf(pipeline, "a.toy").outcome, ImportOutcome::kCancelled);
  EXPECT_THAT(pipeline.cooked, IsEmpty());
  EXPECT_FALSE(pipeline.Has("a.toy.meta"));
}

TEST(SteppedScheduler, CancellingOneOfTwoSourcesThatShareACookLeavesItToTheOther) {
  SteppedPipeline pipeline({{"a.toy", "same"}, {"b.toy", "same"}});
  pipeline.Scan();
  pipeline.RunOneTask();
  pipeline.RunOneTask();
  pipeline.Cancel("a.toy");
  pipeline.Finish();
  EXPECT_THAT(pipeline.cooked, ElementsAre("same"));
  EXPECT_EQ(pipeline.Published(), Files({{"b.toy", "same"}}));
}

TEST(SteppedScheduler, AReportedChangeCancelsTheCookOfTheOldVersion) {
  SteppedPipeline pipeline(Files{{"a.toy", "old"}});
  pipeline.Scan();
  RunAnImport(pipeline);
  pipeline.Write("a.toy", "new");
  pipeline.ReportChange("a.toy");
  pipeline.Finish();
  EXPECT_THAT(pipeline.cooked, ElementsAre("new"));
  EXPECT_THAT(pipeline.heard.Paths(), ElementsAre("a.toy"));
}

TEST(SteppedScheduler, AChangeThatNobodyReportsIsFoundBeforeTheOldVersionIsPublished) {
  SteppedPipeline pipeline({{"a.toy", "read b.txt"}, {"b.txt", "old"}});
  pipeline.Scan();
  RunAnImport(pipeline);
  pipeline.Write("b.txt", "new");
  pipeline.Finish();
  EXPECT_THAT(pipeline.cooked, ElementsAre("old", "new"));
  EXPECT_THAT(pipeline.heard.Paths(), ElementsAre("a.toy"));
  EXPECT_EQ(pipeline.Published().at("a.toy"), "new");
}

TEST(SteppedScheduler, APaintWaitsForTheImportsThatMayAskSomethingOfIt) {
  SteppedPipeline pipeline({{"a.paint", "gloss"}, {"z.toy", "z\npaint a.paint red"}});
  pipeline.Enqueue("a.paint", Priority::kNormal);
  pipeline.Enqueue("z.toy", Priority::kNormal);
  pipeline.Finish();
  EXPECT_EQ(pipeline.cooked.size(), 2);
  EXPECT_THAT(pipeline.Published().at("a.paint"), HasSubstr("+red"));
}

TEST(SteppedScheduler, ABatchIsPublishedAtIntervalsAndAtOnceWhenItEnds) {
  SteppedPipeline pipeline({{"a.toy", "a"}, {"b.toy", "b"}, {"c.toy", "c"}});
  pipeline.Scan();
  pipeline.RunUntil([&] { return pipeline.cooked.size() == 1; });
  pipeline.Pass(249ms);
  EXPECT_THAT(pipeline.Published(), IsEmpty());
  EXPECT_THAT(pipeline.heard.events, IsEmpty());
  pipeline.Pass(1ms);
  EXPECT_THAT(pipeline.heard.Paths(), ElementsAre("a.toy"));

  pipeline.RunUntil([&] { return pipeline.cooked.size() == 2; });
  pipeline.Pass(249ms);
  EXPECT_EQ(pipeline.Published().size(), 1);

  pipeline.RunUntil([&] { return pipeline.cooked.size() == 3; });
  pipeline.Pass(0ms);
  EXPECT_EQ(pipeline.Published().size(), 3);
}

TEST(SteppedScheduler, AnUrgentSourceIsPublishedWithoutWaitingForTheInterval) {
  SteppedPipeline pipeline({{"a.toy", "a"}, {"b.toy", "b"}});
  pipeline.Scan();
  pipeline.Enqueue("b.toy", Priority::kImmediate);
  pipeline.RunUntil([&] { return !pipeline.cooked.empty(); });
  pipeline.Pass(0ms);
  EXPECT_EQ(pipeline.Published(), Files({{"b.toy", "b"}}));
}

/// It has requests, shared cooks, sub-assets, a cook that reads products, a placeholder, a failure and a
/// sidecar to edit.
Files TangledProject() {
  return {{"body.paint", "body"},
          {"broken.toy", "fail"},
          {"car.toy", "car\nuse wheel.toy\npaint body.paint red\npaint gone.paint blue\npart door"},
          {"garage.toy", "garage\nuse car.toy\nuse van.toy\ncast car.toy"},
          {"note.txt", "note"},
          {"spare.toy", "wheel"},
          {"van.toy", "van\nuse wheel.toy\npaint body.paint white\nread note.txt"},
          {"wheel.toy", "wheel"},
          {"wheel.toy.meta", "version = 1\n[settings]\nflavour = \"rubber\"\n"}};
}

TEST(SteppedScheduler, EveryOrderOfJobsGivesTheSameGameData) {
  SteppedPipeline in_order(TangledProject());
  in_order.Scan();
  in_order.Finish();
  ASSERT_EQ(in_order.Published().at("wheel.toy"), "wheel+rubber");
  ASSERT_THAT(in_order.Published().at("garage.toy#cast/cast"), HasSubstr("<car>"));
  const Files expected = in_order.CloseAndList();

  for (unsigned seed = 0; seed < 40; ++seed) {
    SteppedPipeline pipeline(TangledProject());
    pipeline.Scan();
    pipeline.Finish(seed);
    EXPECT_TRUE(pipeline.CloseAndList() == expected) << "seed " << seed;
  }
}

TEST(SteppedScheduler, AChangeAfterAnyNumberOfTasksEndsAsIfItHadComeFirst) {
  const std::string changed = "van\npaint body.paint green";
  bool has_tasks_left = true;
  for (unsigned tasks = 0; has_tasks_left; ++tasks) {
    SteppedPipeline pipeline(TangledProject());
    pipeline.Scan();
    for (unsigned i = 0; i < tasks; ++i) has_tasks_left = pipeline.RunOneTask();
    pipeline.Write("van.toy", changed);
    pipeline.ReportChange("van.toy");
    pipeline.Finish(tasks);

    Files files = TangledProject();
    files["van.toy"] = changed;
    SteppedPipeline clean(files);
    clean.Scan();
    clean.Finish();
    EXPECT_EQ(pipeline.Published(), clean.Published()) << "after " << tasks << " tasks";
  }
}

TEST(SteppedScheduler, NoFileIsWrittenAndNoSourceIsReadWhileTheMainLockIsHeld) {
  SteppedPipeline pipeline(TangledProject());
  pipeline.Scan();
  pipeline.Finish();
  pipeline.Write("note.txt", "changed");
  pipeline.Write("new.toy", "new\nuse car.toy");
  pipeline.Remove("spare.toy");
  pipeline.Write("moved.toy", "wheel");
  pipeline.Scan();
  pipeline.Finish();
  ASSERT_EQ(pipeline.Published().at("van.toy"), "vanchanged");
  ASSERT_TRUE(pipeline.Has("new.toy.meta") && pipeline.Has("moved.toy.meta") &&
              !pipeline.Has("spare.toy.meta"));
  EXPECT_THAT(pipeline.used_under_lock, IsEmpty());
}

}  // namespace
}  // namespace galley::test
