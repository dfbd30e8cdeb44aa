// What a bad source, a bad worker or a damaged .galley costs.
#include <gmock/gmock.h>

#include "pipeline/toy_project.h"

namespace galley::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;

TEST(Failure, ABadFileGetsNoEntryAndNoSidecarAndStopsNothingElse) {
  ToyProject project({{"bad.toy", "fail"}, {"good.toy", "good"}, {"raw.toy", "fail to cook"}});

  EXPECT_THAT(project.Cook().diagnostics,
              ElementsAre("bad.toy: was told to fail", "raw.toy: was told not to cook"));
  EXPECT_THAT(project.Published(), ElementsAre(Key("good.toy")));
  EXPECT_THAT(project.Tree(),
              ElementsAre(Key("bad.toy"), Key("good.toy"), Key("good.toy.meta"), Key("raw.toy")));
}

TEST(Failure, IsKeptAcrossRunsAndNotRetriedUntilAnInputChanges) {
  ToyProject project(Files{{"a.toy", "read later.txt"}});
  const CookResults first = project.Cook();
  const CookResults second = project.Cook();
  EXPECT_THAT(first.diagnostics, ElementsAre(HasSubstr("later.txt")));
  EXPECT_EQ(second.diagnostics, first.diagnostics);
  EXPECT_THAT(second.imports, IsEmpty());

  project.Write("later.txt", "here");
  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
}

TEST(Failure, TheLastGoodVersionStaysLiveWithWhatItReferences) {
  ToyProject project({{"car.toy", "car\nuse wheel.toy"}, {"wheel.toy", "wheel"}});
  project.Cook();
  project.Write("car.toy", "fail");
  project.Remove("wheel.toy");
  project.Cook();
  project.Remove(".galley");

  EXPECT_EQ(project.Cook().counts.failed, 1);
  EXPECT_EQ(project.Published().at("car.toy").bytes, "car");
  EXPECT_EQ(project.Published().at("wheel.toy").bytes, "wheel");
}

TEST(Failure, AMissingTargetWithAPlaceholderWarnsAndMendsItself) {
  ToyProject project(Files{{"car.toy", "paint gloss.paint red"}});
  const CookResults results = project.Cook();
  EXPECT_EQ(results.counts.failed, 0);
  EXPECT_THAT(results.diagnostics, ElementsAre(HasSubstr("gloss.paint")));
  EXPECT_THAT(project.Published().at("car.toy").dependencies, ElementsAre("builtin:primer"));

  project.Write("gloss.paint", "gloss");
  EXPECT_THAT(project.Cook().diagnostics, IsEmpty());
  EXPECT_THAT(project.Published(), ElementsAre(Key("car.toy"), Key("gloss.paint")));
}

TEST(Failure, AnyOtherMissingTargetFailsItsUser) {
  ToyProject project({{"car.toy", "use wheel.toy"}, {"fleet.toy", "use car.toy"}});
  EXPECT_EQ(project.Cook().counts.failed, 2);

  project.Write("wheel.toy", "wheel");
  EXPECT_EQ(project.Cook().counts.failed, 0);
}

TEST(Failure, ACycleIsNamed) {
  ToyProject project({{"a.toy", "use b.toy"}, {"b.toy", "use c.toy"}, {"c.toy", "use a.toy"}});
  const CookResults results = project.Cook();

  EXPECT_EQ(results.counts.failed, 3);
  EXPECT_THAT(results.diagnostics.at(0), HasSubstr("a.toy -> b.toy -> c.toy -> a.toy"));
  EXPECT_THAT(results.diagnostics, Each(HasSubstr("cycle")));

  project.Write("c.toy", "end");
  EXPECT_EQ(project.Cook().counts.failed, 0);
}

TEST(Failure, ADamagedDatabaseOrStoreEntryIsRebuilt) {
  ToyProject project({{"large.toy", std::string(100000, 'x')}, {"small.toy", "small\nuse large.toy"}});
  project.Cook();
  const Files clean = project.Tree("GameData");

  for (const auto& [path, bytes] : project.Tree(".galley")) {
    for (const std::size_t start : {std::size_t{0}, bytes.size() / 2}) {
      std::string damaged = bytes;
      for (std::size_t at = start; at < damaged.size(); at += 7) damaged[at] ^= 0x55;
      project.Write(path, damaged);
      project.Remove("GameData");

      EXPECT_THAT(project.Cook().diagnostics, IsEmpty()) << path;
      EXPECT_EQ(project.Tree("GameData"), clean) << path;
      EXPECT_THAT(project.Cook().imports, IsEmpty()) << path;
    }
  }
}

TEST(Worker, ReadsThroughTheJobsContext) {
  ToyProject project({{"a.toy", "worker"}, {"input.txt", "one"}});
  project.Cook();
  project.Write("input.txt", "two");
  project.Cook();

  EXPECT_EQ(project.Published().at("a.toy").bytes, "two");
}

TEST(Worker, ThatCrashesOrHangsFailsOneAsset) {
  ToyProject project({{"galley.toml", "[limits]\nworker_seconds = 2"},
                      {"crash.toy", "worker\ncrash"},
                      {"fine.toy", "worker"},
                      {"hang.toy", "worker\nhang"}});

  EXPECT_THAT(project.Cook().diagnostics,
              ElementsAre(HasSubstr("crash.toy: crashed its importer"),
                          "hang.toy: its importer took too long, and the limit worker_seconds is 2"));
  EXPECT_THAT(project.Published(), ElementsAre(Key("fine.toy")));
  EXPECT_THAT(project.Cook().imports, IsEmpty());
}

TEST(Worker, ThatRunsOutOfMemoryFailsOneAsset) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer cannot run under a memory limit";
#endif
  ToyProject project({{"galley.toml", "[limits]\nworker_memory_mib = 256"},
                      {"fine.toy", "worker"},
                      {"gorge.toy", "worker\ngorge"}});

  EXPECT_THAT(project.Cook().diagnostics, ElementsAre(HasSubstr("gorge.toy: ran out of memory")));
  EXPECT_THAT(project.Published(), ElementsAre(Key("fine.toy")));
}

TEST(Worker, ThatIsKilledOrMissingIsNotHeldAgainstTheAsset) {
  ToyProject project(Files{{"a.toy", "worker\nbe killed"}});
  EXPECT_THAT(project.Cook().diagnostics, ElementsAre(HasSubstr("was killed")));

  project.options.worker = (project.folder / "no-such-worker").string();
  EXPECT_THAT(project.Cook().diagnostics,
              ElementsAre(AllOf(HasSubstr("a.toy"), HasSubstr("no-such-worker"))));
}

}  // namespace
}  // namespace galley::test
