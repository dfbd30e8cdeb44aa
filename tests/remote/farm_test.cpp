// The farm with a scheduler that is a thread for each task, and a cache in a folder.
#include <gmock/gmock.h>

#include <future>

#include "galley/shared_cache.h"
#include "pipeline/toy_project.h"
#include "remote/farm/work.h"
#include "remote/team.h"

namespace galley::test {
namespace {

using remote::TaskId;
using remote::TaskStatus;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

remote::CacheAddress CacheIn(const TempFolder& folder) {
  return {"the folder", true, std::chrono::minutes(1),
          remote::MakeFolderTransport(DiskPath(folder.Path().string()), true)};
}

/// What a test sees of the other machines, and its controls over them.
struct Machines {
  TempFolder cache;
  ToyBench bench;
  std::atomic<bool> has_room = true;
  std::atomic<bool> allows_access = true;
  std::atomic<int> dispatched = 0;
  std::atomic<int> stopped = 0;
};

class ThreadCluster final : public remote::Cluster {
 public:
  explicit ThreadCluster(Machines& machines) : machines_(machines) { AddToys(steps_, machines.bench); }

  std::string Name() const override { return "the cluster"; }
  Result<std::vector<std::string>> CheckAccess() override {
    if (!machines_.allows_access) return Invalid("denies access");
    return std::vector<std::string>();
  }
  Result<std::size_t> CountWorkers() override { return std::size_t{2}; }
  std::string Explain(const TaskId& /*task*/) override { return {}; }

  Result<TaskId> Dispatch(const Hash& batch) override {
    const TaskId id{std::to_string(machines_.dispatched++)};
    std::shared_future<bool>& task = tasks_[id];
    if (machines_.has_room)
      task = std::async(std::launch::async, [this, batch] {
        return static_cast<bool>(remote::WorkBatch({batch, "far", 2}, CacheIn(machines_.cache), steps_));
      });
    return id;
  }

  Result<std::map<TaskId, TaskStatus>> Poll() override {
    using enum TaskStatus::State;
    std::map<TaskId, TaskStatus> all;
    for (const auto& [id, task] : tasks_)
      all[id] = {!task.valid()                                                         ? kQueued
                 : task.wait_for(std::chrono::seconds(0)) != std::future_status::ready ? kRunning
                 : task.get()                                                          ? kSucceeded
                                                                                       : kFailed};
    return all;
  }

  Status Stop(const TaskId& /*task*/) override {
    ++machines_.stopped;
    return {};
  }

 private:
  Machines& machines_;
  StepTable steps_;
  std::map<TaskId, std::shared_future<bool>> tasks_;
};

class Farming : public testing::Test {
 protected:
  /// What was cooked here.
  CookResults Cook() {
    project.internals.remote = team = std::make_shared<remote::Team>(
        CacheIn(machines.cache), config, std::make_unique<ThreadCluster>(machines));
    const auto coordinator = project.Open();
    coordinator->SetObserver(&heard);
    const BatchId batch = Ok(coordinator->Scan());
    TickUntil(*coordinator,
              [&] { return coordinator->GetBatch(batch).finished && coordinator->GetProgress().IsIdle(); });
    Ok(coordinator->Close());
    project.internals.remote = nullptr;
    const CookResults here{project.bench.TakeImports(), project.bench.TakeCooks()};
    EXPECT_TRUE(project.Tree("GameData") == project.CleanCook());
    return here;
  }

  std::string Said() const { return testing::PrintToString(heard.lines); }

  /// Enough to be worth sending.
  const std::string bulk = std::string(300'000, 'x') + '\n';
  Machines machines;
  TeamConfig config;
  Listener heard;
  std::shared_ptr<remote::Team> team;
  ToyProject project{
      {{"a.toy", "a\ncast b.toy\npaint c.paint red"}, {"b.toy", "b\nwarn careful"}, {"c.paint", "c"}}};
};

TEST_F(Farming, EveryCookRunsThereInWavesAndCountsAsAJob) {
  EXPECT_THAT(Cook().cooks, IsEmpty());
  EXPECT_THAT(machines.bench.TakeCooks(), testing::UnorderedElementsAre("a", "b", "c", "<b>"));
  EXPECT_GE(team->Counts().farm->waves, 2U) << "the cast needs b's product to have settled";
  EXPECT_EQ(team->Counts().farm->by_worker["far"], 4U);
  std::size_t jobs = 0;
  for (const ImportEvent& event : heard.events) jobs += event.cook_jobs.size();
  EXPECT_EQ(jobs, 4U);
}

TEST_F(Farming, AnImportRunsHereIfItNeedsAFileThatWasNotSent) {
  project.Write("alone.toy", bulk + "part p");
  project.Write("reader.toy", bulk + "read side.txt");
  project.Write("side.txt", "one");
  Names here = Cook().imports;
  EXPECT_EQ(std::ranges::count(here, bulk + "part p"), 0);
  EXPECT_EQ(std::ranges::count(here, bulk + "read side.txt"), 1);

  // Now that is known, so it is sent.
  project.Write("side.txt", "two");
  const CookResults again = Cook();
  EXPECT_EQ(again.imports.size() + again.cooks.size(), 0U);
}

TEST_F(Farming, AJobThatFailsThereIsShownAndFailsHereToo) {
  project.Write("bad.toy", "fail to cook");
  EXPECT_THAT(Cook().cooks, ElementsAre("fail to cook"));
  EXPECT_THAT(Said(), HasSubstr("bad.toy on far: was told not to cook"));
}

TEST_F(Farming, AWorkerOfAnotherBuildRunsNothing) {
  machines.bench.paint_version = 2;
  EXPECT_EQ(Cook().cooks.size(), 4U);
  EXPECT_THAT(machines.bench.TakeCooks(), IsEmpty());
  EXPECT_THAT(Said(), HasSubstr("the cluster has a worker that is galley"));
}

TEST_F(Farming, BatchesThatNeverStartAreStoppedAndDoneHere) {
  machines.has_room = false;
  config.farm.queue_time = std::chrono::seconds(1);
  EXPECT_EQ(Cook().cooks.size(), 4U);
  EXPECT_THAT(Said(), HasSubstr("has run nothing for 1 s"));
  EXPECT_EQ(machines.stopped, machines.dispatched);
}

TEST_F(Farming, NothingIsDispatchedWithoutAccess) {
  machines.allows_access = false;
  EXPECT_EQ(Cook().cooks.size(), 4U);
  EXPECT_THAT(Said(), HasSubstr("the cluster denies access"));
  EXPECT_EQ(machines.dispatched, 0);
}

TEST(SharedCache, AnEditorTakesWhatAnotherCheckoutCooked) {
  const TempFolder cache;
  const Files files = {{"galley.toml", "cache.url = '" + cache.Path().string() + "'"},
                       {"x/a.toy", "read side.txt\ncast b.toy"},
                       {"x/b.toy", "b"},
                       {"x/side.txt", "1"}};
  const auto cook = [](ToyProject& project) {
    const auto coordinator = Ok(OpenWithSharedCache(project.options));
    RegisterToys(*coordinator, project.bench);
    const BatchId batch = Ok(coordinator->Scan());
    TickUntil(*coordinator, [&] { return coordinator->GetBatch(batch).finished; });
    Ok(coordinator->Close());
    return project.bench.TakeImports().size() + project.bench.TakeCooks().size();
  };
  ToyProject first(files);
  EXPECT_EQ(cook(first), 5U);
  ToyProject moved(files);
  moved.Move("x", "y/z");
  EXPECT_EQ(cook(moved), 0U);
  ToyProject edited(files);
  edited.Write("x/side.txt", "2");
  EXPECT_EQ(cook(edited), 2U);
  EXPECT_EQ(edited.Published().at("x/a.toy").bytes, "2");
}

}  // namespace
}  // namespace galley::test
