// No change on disk is missed, by the system's events or by polling.
#include <gmock/gmock.h>

#include <fstream>
#include <thread>

#include "pipeline/toy_project.h"

namespace galley::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class Watching : public testing::Test {
 protected:
  void Start(WatchMethod method = WatchMethod::kEvents) {
    coordinator = project.Open();
    coordinator->SetObserver(&heard);
    const BatchId batch = Ok(coordinator->Watch(method));
    TickUntil(*coordinator, [&] { return coordinator->GetBatch(batch).finished; });
    heard.events.clear();
  }

  /// Empty `bytes` means until it is gone.
  void Await(const std::string& name, std::string_view bytes) {
    TickUntil(*coordinator, [&] { return project.Published()[name].bytes == bytes; });
    TickUntilIdle(*coordinator);
  }

  void TickFor(std::chrono::milliseconds time) {
    const auto end = std::chrono::steady_clock::now() + time;
    TickUntil(*coordinator, [&] { return std::chrono::steady_clock::now() > end; });
  }

  AssetId IdOf(const std::string& name) const { return project.Published().at(name).id; }

  ToyProject project{{{"props/car.toy", "read body.txt\npaint ../gloss.paint red"},
                      {"props/body.txt", "body"},
                      {"gloss.paint", "gloss"}}};
  Listener heard;
  std::unique_ptr<ImportCoordinator> coordinator;
};

class EitherMethod : public Watching, public testing::WithParamInterface<WatchMethod> {
 protected:
  void SetUp() override { Start(GetParam()); }
};

/// Renaming a folder leaves the stamps of its files alone, so two scans can agree on a path that meant
/// another file in between.
class BetweenTwoScans : public testing::Test {
 protected:
  void CookWhile(const std::function<void()>& away, const std::function<void()>& back) {
    std::this_thread::sleep_for(50ms);  // A young file is hashed again in any case.
    const auto coordinator = project.Open();
    Ok(coordinator->Scan());
    away();
    TickUntilIdle(*coordinator);
    back();
    Ok(coordinator->Scan());
    TickUntilIdle(*coordinator);
  }

  ToyProject project{{{"car.toy", "read a/body.txt"}, {"a/body.txt", "first"}, {"b/body.txt", "second"}}};
};

TEST_F(BetweenTwoScans, FoldersThatSwapAndSwapBackLeaveNothingStale) {
  const auto swap = [&] {
    project.Move("a", ".aside");
    project.Move("b", "a");
    project.Move(".aside", "b");
  };
  CookWhile(swap, swap);
  EXPECT_EQ(project.Published()["car.toy"].bytes, "first");
}

TEST_F(BetweenTwoScans, AFolderThatGoesAndComesBackLeavesNoFailure) {
  CookWhile([&] { project.Move("a", ".aside"); }, [&] { project.Move(".aside", "a"); });
  EXPECT_EQ(project.Published()["car.toy"].bytes, "first");
}

TEST_P(EitherMethod, AChangeCascadesAlongInputsAndRequestsButNotReferences) {
  project.bench.TakeCooks();
  project.Write("props/body.txt", "hull");
  Await("props/car.toy", "hull");
  project.Write("gloss.paint", "matt");
  Await("gloss.paint", "matt+red");
  project.Write("props/car.toy", "read body.txt\npaint ../gloss.paint blue");
  Await("gloss.paint", "matt+blue");

  EXPECT_THAT(project.bench.TakeCooks(), ElementsAre("hull", "matt", "matt"));
}

TEST_P(EitherMethod, FoldersAreFollowedAsTheyComeMoveAndGo) {
  project.Write("a/b/c/new.toy", "one");
  Await("a/b/c/new.toy", "one");
  const AssetId id = IdOf("a/b/c/new.toy");

  project.Move("a", "z");
  Await("z/b/c/new.toy", "one");
  project.Write("z/b/c/new.toy", "two");
  Await("z/b/c/new.toy", "two");
  EXPECT_EQ(IdOf("z/b/c/new.toy"), id);

  project.Remove("z");
  Await("z/b/c/new.toy", "");
  EXPECT_EQ(heard.events.back().outcome, ImportOutcome::kRemoved);
}

TEST_P(EitherMethod, SettingsAreReloadedAndABrokenFileChangesNothing) {
  project.Write("galley.toml", "[settings]\nflavour = 'mint'");
  Await("props/car.toy", "body+mint");

  project.Write("galley.toml", "[settings");
  TickUntil(*coordinator, [&] { return !heard.lines.empty(); });
  EXPECT_THAT(heard.lines[0], HasSubstr("galley.toml:1"));
  project.Write("props/body.txt", "hull");
  Await("props/car.toy", "hull+mint");

  project.Remove("galley.toml");
  Await("props/car.toy", "hull");
}

TEST_P(EitherMethod, AMissingOutputIsPutBack) {
  project.Remove("GameData");
  Await("props/car.toy", "body");
  Ok(coordinator->Close());

  EXPECT_EQ(project.Tree("GameData"), project.CleanCook());
}

INSTANTIATE_TEST_SUITE_P(Watching, EitherMethod,
                         testing::Values(WatchMethod::kEvents, WatchMethod::kPolling));

TEST_F(Watching, ASaveByRenameKeepsTheIdAndTheAssetNeverLeavesTheManifest) {
  Start();
  const AssetId id = IdOf("gloss.paint");
  project.Move("gloss.paint", "gloss.paint~");
  project.Write("gloss.paint.Xa1b2c", "matt");
  project.Move("gloss.paint.Xa1b2c", "gloss.paint");
  Await("gloss.paint", "matt+red");

  EXPECT_EQ(IdOf("gloss.paint"), id);
  for (const ImportEvent& event : heard.events) EXPECT_NE(event.outcome, ImportOutcome::kRemoved);
}

TEST_F(Watching, IdsFollowTheirFilesOntoPathsThatWereTaken) {
  for (const std::string name : {"left/a.toy", "left/b.toy", "right/a.toy"}) project.Write(name, name);
  Start();
  const std::array ids = {IdOf("left/a.toy"), IdOf("left/b.toy"), IdOf("right/a.toy")};

  project.Move("left", "old");
  project.Move("right", "left");
  Await("old/a.toy", "left/a.toy");
  EXPECT_EQ((std::array{IdOf("old/a.toy"), IdOf("old/b.toy"), IdOf("left/a.toy")}), ids);

  for (const std::string suffix : {"", ".meta"}) {
    project.Move("old/a.toy" + suffix, "old/aside");
    project.Move("old/b.toy" + suffix, "old/a.toy" + suffix);
    project.Move("old/aside", "old/b.toy" + suffix);
  }
  Await("old/a.toy", "left/b.toy");
  EXPECT_EQ((std::array{IdOf("old/b.toy"), IdOf("old/a.toy"), IdOf("left/a.toy")}), ids);
}

TEST_F(Watching, ACheckoutBringsItsOwnSidecars) {
  Start();
  for (int i = 0; i < 20; ++i) project.Write(std::to_string(i) + ".toy", "new");
  TickFor(20ms);
  EXPECT_FALSE(project.Has("0.toy.meta"));

  project.Write("0.toy.meta", "[settings]\nflavour = 'mint'");
  Await("0.toy", "new+mint");
}

TEST_F(Watching, LinksAreFollowedToTargetsThatAreHiddenOrStillToCome) {
  std::filesystem::create_symlink(".hidden/a.toy", project.folder / "link.toy");
  Start();
  for (const char* text : {"one", "two"}) {
    project.Write(".hidden/a.toy", text);
    Await("link.toy", text);
  }
}

TEST_F(Watching, AWriteThroughAHardLinkIsFound) {
  Start();
  std::filesystem::create_directory(project.folder / ".unwatched");
  std::filesystem::create_hard_link(project.folder / "props/body.txt", project.folder / ".unwatched/twin");
  std::ofstream(project.folder / ".unwatched/twin") << "hull";
  Await("props/car.toy", "hull");
}

TEST_F(Watching, AFolderThatTakesTheProjectsPlaceIsWatched) {
  Start();
  const TempFolder aside;
  const std::filesystem::path root = (project.folder / "props").parent_path();
  std::filesystem::copy(root, aside / "copy", std::filesystem::copy_options::recursive);
  std::filesystem::rename(root, aside / "old");
  std::filesystem::rename(aside / "copy", root);
  for (const char* name : {"one.toy", "props/two.toy"}) {
    project.Write(name, "new");
    Await(name, "new");
  }
}

TEST_F(Watching, ASlowWriteIsNotCookedUntilItIsClosed) {
  Start();
  std::ofstream file(project.folder / "gloss.paint");
  file << "ma" << std::flush;
  TickFor(300ms);
  EXPECT_EQ(project.Published().at("gloss.paint").bytes, "gloss+red");

  file << "tt";
  file.close();
  Await("gloss.paint", "matt+red");
}

TEST_F(Watching, ASaveGoesAheadOfARunningBatch) {
  Start();
  for (int i = 0; i < 100; ++i) project.Write(".staging/" + std::to_string(i) + ".toy", std::to_string(i));
  project.Move(".staging", "batch");
  while (coordinator->GetProgress().queued < 100) coordinator->WaitForTick(1ms);
  project.Write("gloss.paint", "matt");
  while (coordinator->GetProgress().queued < 101) coordinator->WaitForTick(1ms);
  project.bench.TakeImports();

  coordinator->Tick(1);
  while (coordinator->GetProgress().importing > 0) coordinator->WaitForTick(1ms);
  EXPECT_THAT(project.bench.TakeImports(), ElementsAre("matt"));
}

TEST_F(Watching, AFailureOfTheMachineIsTriedAgainUnasked) {
  project.options.worker = (project.folder / ".worker").string();
  project.Write("a.toy", "worker");
  project.Write("input.txt", "input");
  Start();
  EXPECT_EQ(coordinator->GetRegistry().Counts().failed, 1);

  std::filesystem::create_symlink(ToyProject().options.worker, project.options.worker);
  Await("a.toy", "input");
}

/// Cannot watch one folder, and reports that its queue overflowed in place of any event.
class FeebleWatcher final : public FolderWatcher {
 public:
  explicit FeebleWatcher(std::unique_ptr<FolderWatcher> real) : real_(std::move(real)) {}

  Status Add(std::string_view folder) override {
    return folder == "over_the_limit" ? Error{ErrorCode::kSystem, "no more watches"} : real_->Add(folder);
  }
  std::vector<FileEvent> Wait(std::chrono::milliseconds timeout) override {
    return std::vector<FileEvent>(real_->Wait(timeout).empty() ? 0 : 1, {FileEvent::Type::kOverflow});
  }
  void Interrupt() override { real_->Interrupt(); }

 private:
  std::unique_ptr<FolderWatcher> real_;
};

TEST_F(Watching, AnOverflowAndTheWatchLimitWarnAndMissNothing) {
  project.internals.open_watcher = [](DiskPath root) -> Result<std::unique_ptr<FolderWatcher>> {
    return std::make_unique<FeebleWatcher>(Ok(FolderWatcher::Open(std::move(root))));
  };
  Start();
  project.Write("props/body.txt", "hull");
  Await("props/car.toy", "hull");
  EXPECT_THAT(heard.lines, Contains(HasSubstr("scanned again")));

  project.Write("over_the_limit/a.toy", "one");
  Await("over_the_limit/a.toy", "one");
  project.Write("over_the_limit/a.toy", "two");
  Await("over_the_limit/a.toy", "two");
  EXPECT_THAT(heard.lines, Contains("no more watches, so changes are found by polling"));
}

}  // namespace
}  // namespace galley::test
