// The coordinator as an editor drives it.
#include <gmock/gmock.h>

#include <thread>

#include "pipeline/toy_project.h"

namespace galley::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Coordinator : public testing::Test {
 protected:
  void Start(const Files& files, unsigned threads = 3) {
    for (const auto& [path, text] : files) project.Write(path, text);
    project.options.threads = threads;
    coordinator = project.Open();
  }

  AssetId Enqueue(std::string_view path, Priority priority = Priority::kNormal) {
    return Ok(coordinator->Enqueue(path, priority, heard.Callback()));
  }

  AssetState StateOf(std::string_view path) const {
    return coordinator->GetRegistry().Find(path).value().state;
  }
  void Finish() { TickUntilIdle(*coordinator); }
  void TickUntilHeld() {
    TickUntil(*coordinator, [&] { return project.bench.IsAnyoneHeld(); });
  }

  ToyProject project;
  Listener heard;
  std::unique_ptr<ImportCoordinator> coordinator;
};

TEST_F(Coordinator, SuccessGoesFromStaleThroughImportingToLoaded) {
  Start({{"a.toy", "hold"}});
  project.bench.ShutGate();
  const AssetId id = Enqueue("a.toy");
  EXPECT_EQ(StateOf("a.toy"), AssetState::kStale);
  EXPECT_EQ(coordinator->GetProgress().queued, 1);

  TickUntilHeld();
  EXPECT_EQ(StateOf("a.toy"), AssetState::kImporting);
  EXPECT_EQ(coordinator->GetProgress().importing, 1);

  project.bench.OpenGate();
  TickUntil(*coordinator, [&] { return !heard.events.empty(); });
  EXPECT_EQ(StateOf("a.toy"), AssetState::kLoaded);
  EXPECT_EQ(std::pair(heard.events[0].id, heard.events[0].outcome), std::pair(id, ImportOutcome::kCooked));
  EXPECT_EQ(project.Published().at("a.toy").id, id);
}

TEST_F(Coordinator, FailureGivesFailedWithItsCallbackAndAStoredDiagnostic) {
  Start({{"a.toy", "fail"}});
  const AssetId id = Enqueue("a.toy");
  Finish();

  const Diagnostic expected{Severity::kError, "a.toy", 0, "was told to fail", "do not tell it to"};
  EXPECT_EQ(heard.events.at(0).outcome, ImportOutcome::kFailed);
  EXPECT_THAT(heard.events.at(0).diagnostics, ElementsAre(expected));
  EXPECT_EQ(StateOf("a.toy"), AssetState::kFailed);
  EXPECT_THAT(coordinator->GetRegistry().Find(id).value().diagnostics, ElementsAre(expected));
  EXPECT_EQ(coordinator->GetProgress().failed, 1);
}

TEST_F(Coordinator, AskingAgainRetriesAFailureAndUpdatesTheRecordInPlace) {
  Start({{"a.toy", "fail"}});
  const AssetId id = Enqueue("a.toy");
  Finish();
  Enqueue("a.toy");
  Finish();
  EXPECT_THAT(project.bench.TakeImports(), ElementsAre("fail", "fail"));

  project.Write("a.toy", "part wheel");
  EXPECT_EQ(Enqueue("a.toy"), id);
  Finish();
  const SourceInfo info = coordinator->GetRegistry().Find(id).value();
  EXPECT_EQ(info.assets.size(), 2);
  EXPECT_THAT(info.diagnostics, IsEmpty());
  EXPECT_THAT(coordinator->GetRegistry().Sources(), ElementsAre("a.toy"));
}

TEST_F(Coordinator, OnlyReimportRunsTheStepsOfACurrentSource) {
  Start({{"a.toy", "a"}});
  for (int i = 0; i < 2; ++i) {
    Enqueue("a.toy");
    Finish();
  }
  EXPECT_THAT(project.bench.TakeCooks(), ElementsAre("a"));

  Ok(coordinator->Reimport("a.toy"));
  Finish();
  EXPECT_THAT(project.bench.TakeCooks(), ElementsAre("a"));
}

TEST_F(Coordinator, DuplicatesMergeEveryCallbackFiresAndImmediateGoesFirst) {
  Start({{"a.toy", "a"}, {"b.toy", "b"}, {"c.toy", "c"}, {"d.toy", "d"}}, 1);
  Enqueue("a.toy", Priority::kBackground);
  Enqueue("b.toy");
  Enqueue("c.toy");
  Enqueue("d.toy", Priority::kImmediate);
  Enqueue("c.toy", Priority::kImmediate);
  Finish();

  EXPECT_THAT(project.bench.TakeImports(), ElementsAre("d", "c", "b", "a"));
  EXPECT_THAT(heard.Paths(), UnorderedElementsAre("a.toy", "b.toy", "c.toy", "c.toy", "d.toy"));
}

TEST_F(Coordinator, ATickAdmitsFourSourcesWhichGoOnWithoutTicks) {
  Start({});
  for (const std::string name : {"1", "2", "3", "4", "5", "6"}) {
    project.Write(name + ".toy", name);
    Enqueue(name + ".toy");
  }
  coordinator->Tick();
  for (int wait = 0; wait < 6000 && coordinator->GetProgress().completed < 4; ++wait)
    std::this_thread::sleep_for(10ms);

  EXPECT_EQ(project.Published().size(), 4);
  EXPECT_EQ(coordinator->GetProgress().queued, 2);
  EXPECT_THAT(heard.events, IsEmpty());
}

TEST_F(Coordinator, RoutesByExtensionAndRefusesWhatItCannotImport) {
  Start({{"a.PAINT", "a"}, {"b.txt", "b"}});
  Enqueue("a.PAINT");
  Finish();

  EXPECT_EQ(coordinator->GetRegistry().Find("a.PAINT").value().assets.at(0).kind, Kind("paint"));
  EXPECT_EQ(ErrorOf(coordinator->Enqueue("b.txt")).message, "b.txt: no importer takes .txt files");
  EXPECT_EQ(ErrorOf(coordinator->Enqueue("c.toy")).code, ErrorCode::kNotFound);
  EXPECT_THAT(ErrorOf(coordinator->Enqueue("../d.toy")).message, HasSubstr("outside the project"));
}

TEST_F(Coordinator, ABatchCountsWhatItPullsInAndWhatItCannotImport) {
  Start({{"a.toy", "use b.toy"}, {"b.toy", "b"}, {"c.toy", "fail"}, {"unasked.toy", "unasked"}});
  std::vector<BatchStatus> reports;
  const auto keep = [](void* list, const BatchStatus& status) {
    static_cast<std::vector<BatchStatus>*>(list)->push_back(status);
  };
  const Names paths = {"a.toy", "a.toy", "c.toy", "absent.toy"};
  Ok(coordinator->EnqueueBatch(paths, Priority::kNormal, {keep, &reports}));
  TickUntil(*coordinator, [&] { return !reports.empty(); });
  Ok(coordinator->Close());

  ASSERT_EQ(reports.size(), 1);
  EXPECT_EQ(std::tie(reports[0].total, reports[0].completed, reports[0].failed), std::tuple(4, 2, 2));
  EXPECT_EQ(StateOf("unasked.toy"), AssetState::kStale);
}

TEST_F(Coordinator, AnUrgentSourceWaitsForItsSlowReferenceAndLendsItItsPriority) {
  Start({{"car.toy", "car\npaint slow.paint red"}, {"slow.paint", "hold"}});
  project.bench.ShutGate();
  coordinator->SetObserver(&heard);
  Ok(coordinator->Enqueue("slow.paint", Priority::kBackground));
  Ok(coordinator->Enqueue("car.toy", Priority::kImmediate));
  coordinator->Tick(1);
  for (int tick = 0; tick < 300 || (tick < 60000 && !project.bench.IsAnyoneHeld()); ++tick) {
    std::this_thread::sleep_for(1ms);
    coordinator->Tick(0);
  }
  EXPECT_TRUE(project.bench.IsAnyoneHeld());
  EXPECT_EQ(StateOf("car.toy"), AssetState::kImporting);

  project.bench.OpenGate();
  Finish();
  EXPECT_THAT(heard.Paths(), ElementsAre("slow.paint", "car.toy"));
  EXPECT_EQ(StateOf("car.toy"), AssetState::kLoaded);
}

TEST_F(Coordinator, EnqueueSeesNewAndChangedFilesThatTheSourceNames) {
  Start({});
  Ok(coordinator->Scan());
  project.Write("car.toy", "read data/body.txt\nuse parts/wheel.toy");
  project.Write("data/body.txt", "body");
  project.Write("parts/wheel.toy", "wheel");
  Enqueue("car.toy");
  Finish();
  EXPECT_THAT(project.Published().at("car.toy").dependencies, ElementsAre("parts/wheel.toy"));

  project.Write("parts/wheel.toy", "tyre");
  Enqueue("car.toy");
  Finish();
  EXPECT_EQ(project.Published().at("parts/wheel.toy").bytes, "tyre");
}

TEST_F(Coordinator, ASourceEditedDuringItsCookEndsWithTheNewestBytes) {
  Start({{"a.toy", "hold"}});
  project.bench.ShutGate();
  Enqueue("a.toy");
  TickUntilHeld();
  project.Write("a.toy", "newer");
  project.bench.OpenGate();
  Finish();

  EXPECT_EQ(project.Published().at("a.toy").bytes, "newer");
  EXPECT_EQ(heard.events.size(), 1);
}

TEST_F(Coordinator, CancelStopsARunningOrQueuedSourceWhichStaysStale) {
  Start({{"queued.toy", "queued"}, {"running.toy", "hold"}});
  project.bench.ShutGate();
  Enqueue("running.toy");
  TickUntilHeld();
  Enqueue("queued.toy");

  EXPECT_TRUE(coordinator->Cancel("running.toy"));
  EXPECT_TRUE(coordinator->Cancel("queued.toy"));
  EXPECT_FALSE(coordinator->Cancel("queued.toy"));
  Ok(coordinator->Close());

  ASSERT_EQ(heard.events.size(), 2);
  for (const ImportEvent& event : heard.events) {
    EXPECT_EQ(event.outcome, ImportOutcome::kCancelled);
    EXPECT_EQ(StateOf(event.path), AssetState::kStale);
  }
  EXPECT_THAT(project.Published(), IsEmpty());
}

TEST_F(Coordinator, ProgressAndLogLinesArriveInTick) {
  Start({{"a.toy", "say hello"}});
  coordinator->SetObserver(&heard);
  Ok(coordinator->Scan());
  Finish();

  EXPECT_THAT(heard.lines, ElementsAre("a.toy: hello"));
  EXPECT_EQ(heard.progress.at("a.toy"), 0.5F);
}

TEST_F(Coordinator, AddSourceWritesANewFileAndNeverReplacesOne) {
  Start({});
  const AssetId id = Ok(coordinator->AddSource("made/a.toy", AsBytes("a")));
  Finish();
  EXPECT_EQ(project.Published().at("made/a.toy").id, id);

  EXPECT_EQ(Ok(coordinator->AddSource("made/a.toy", AsBytes("a"))), id);
  EXPECT_EQ(ErrorOf(coordinator->AddSource("made/a.toy", AsBytes("b"))).code, ErrorCode::kExists);
  EXPECT_EQ(project.Read("made/a.toy"), "a");
  EXPECT_FALSE(coordinator->AddSource("made/a.txt", AsBytes("a")));
  EXPECT_FALSE(project.Has("made/a.txt"));
}

TEST_F(Coordinator, APlatformHasOneWriter) {
  Start({});
  const Error refusal = ErrorOf(ImportCoordinator::Open(project.options));
  EXPECT_EQ(refusal.code, ErrorCode::kBusy);
  EXPECT_THAT(refusal.message, HasSubstr("pipeline_test"));

  Ok(coordinator->Close());
  EXPECT_TRUE(ImportCoordinator::Open(project.options));
}

}  // namespace
}  // namespace galley::test
