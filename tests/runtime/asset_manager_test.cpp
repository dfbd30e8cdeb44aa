// Handles, closures, leases and collection.
#include <future>

#include "galley/texture_view.h"
#include "runtime/toy_game.h"
#include "support/heap_calls.h"

namespace galley::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Runtime : public testing::Test {
 protected:
  Runtime() {
    game.assets = {{"wood", {kMips}},
                   {"paint", {.uses = {"wood", "wood"}}},
                   {"crate", {.uses = {"paint"}}},
                   {"barrel", {.uses = {"paint"}}}};
  }

  ToyGame game;
};

TEST_F(Runtime, LoadsAWholeClosureByIdOrNameAndSharesIt) {
  AssetManager assets;
  Ok(assets.Mount(game.Cook()));
  const AssetHandle crate = Ok(assets.Load(AID("crate")));
  const AssetHandle wood = Ok(Ok(crate.Dependency(0)).Dependency(1));
  EXPECT_EQ(Joined(crate), game.BytesOf("crate"));
  EXPECT_EQ(Joined(wood), game.BytesOf("wood"));
  EXPECT_EQ(Ok(Ok(assets.Load(IdOf("wood"))).Data()).Head().data(), Ok(wood.Data()).Head().data());
  EXPECT_EQ(assets.Stats().assets, 3);
  EXPECT_EQ(ErrorOf(crate.Dependency(1)).message, "crate has no reference slot 1");
}

TEST_F(Runtime, SaysWhatWasAskedForAndIsNotThere) {
  AssetManager assets;
  EXPECT_THAT(ErrorOf(assets.Mount(game.PathOf("nowhere"))).message, HasSubstr("nowhere"));
  EXPECT_THAT(ErrorOf(assets.Load(AID("crate"))).help, HasSubstr("nothing is mounted"));
  game.assets["lamp"].uses = {"bulb"};
  Ok(assets.Mount(game.Cook()));
  EXPECT_EQ(ErrorOf(assets.RequestStream(AID("crat"))).message, "no asset is called \"crat\"");
  EXPECT_THAT(ErrorOf(assets.Load(IdOf("crat"))).message, HasSubstr(IdOf("crat").ToString()));
  EXPECT_EQ(ErrorOf(assets.Load(AID("lamp"))).message,
            "lamp: no asset has the id " + IdOf("bulb").ToString());
  EXPECT_EQ(ErrorOf(assets.Load<TextureView>(AID("crate"))).message, "crate is of kind toy, not texture");
  EXPECT_TRUE(assets.Load(AID("crate")));
}

TEST_F(Runtime, ADamagedFileFailsWhatNeedsItAndNothingElse) {
  game.assets["alone"] = {};
  const std::string folder = game.Cook();
  Bytes wood = game.BytesOf("wood");
  const std::string file = folder + '/' + Hash::Of(wood).ToString();
  wood[5] ^= 1;
  WriteBytes(file, wood);
  AssetManager assets;
  Ok(assets.Mount(folder));
  EventLog log;
  const AssetHandle crate = Ok(assets.RequestStream(AID("crate"), {.callback = log.Callback()}));
  UpdateUntilIdle(assets);
  EXPECT_EQ(crate.State(), LoadState::kFailed);
  EXPECT_THAT(log.events, ElementsAre(AssetEvent::kFailed));
  EXPECT_THAT(crate.GetError()->message, AllOf(HasSubstr("crate: wood, in "), HasSubstr("is damaged")));
  EXPECT_TRUE(assets.Load(AID("alone")));
}

TEST_F(Runtime, ACycleIsAnErrorAndNotAHang) {
  game.assets["wood"].uses = {"crate"};
  AssetManager assets;
  Ok(assets.Mount(game.Cook()));
  EXPECT_EQ(ErrorOf(assets.Load(AID("crate"))).message, "crate: its references form a cycle");
  {
    const AssetHandle wood = Ok(assets.RequestStream(AID("wood")));
    UpdateUntilIdle(assets);
    EXPECT_EQ(wood.State(), LoadState::kFailed);
  }
  assets.CollectAll();
  EXPECT_EQ(assets.Stats().assets, 0);
}

TEST_F(Runtime, IsReadyOnlyWhenAllItUsesIsUploaded) {
  ToyUploader uploader;
  {
    AssetManager assets({.frame_bytes = {1000}, .uploader = &uploader});
    Ok(assets.Mount(game.Pack("paks")));
    const AssetHandle crate = Ok(assets.RequestStream(AID("crate")));
    EXPECT_EQ(ErrorOf(crate.Data()).code, ErrorCode::kBusy);
    UpdateUntil(assets, [&] {
      EXPECT_LE(std::exchange(uploader.sent, {}).bytes, 1000);
      return crate.IsReady();
    });
    EXPECT_TRUE(uploader.IsDone(crate.Upload()));
    EXPECT_TRUE(uploader.IsDone(Ok(Ok(crate.Dependency(0)).Dependency(0)).Upload()));

    uploader.refused_name = "barrel";
    EXPECT_EQ(ErrorOf(assets.Load(AID("barrel"))).message, "barrel: the GPU is full");
  }
  EXPECT_EQ(uploader.Count(), 0);
}

TEST_F(Runtime, KeepsWhatNothingHoldsForItsGraceUnlessItIsUnloaded) {
  AssetManager assets({.grace = 1h});
  Ok(assets.Mount(game.Cook()));
  Ok(assets.Load(AID("crate")));
  UpdateUntilIdle(assets);
  const AssetHandle crate = Ok(assets.RequestStream(AID("crate")));
  EXPECT_TRUE(crate.IsReady());

  const AssetHandle copy = crate;  // NOLINT(performance-unnecessary-copy-initialization)
  const WeakHandle weak = crate.Weak();
  EXPECT_TRUE(assets.Resolve(weak).IsReady());
  UpdateUntilIdle(assets);
  assets.Unload(crate);
  UpdateUntilIdle(assets);
  EXPECT_EQ(assets.Stats().assets, 0);
  EXPECT_EQ(assets.Stats().memory.bytes, 0);

  const AssetHandle successor = Ok(assets.Load(AID("barrel")));
  EXPECT_EQ(successor.Weak().index, weak.index);
  EXPECT_EQ(copy.State(), LoadState::kStale);
  EXPECT_EQ(assets.Resolve(weak).State(), LoadState::kStale);
  EXPECT_EQ(ErrorOf(copy.Data()).message, "stale handle");
}

TEST_F(Runtime, CollectsALittleEachFrameAndFreesOnlyAfterTheFramesInFlight) {
  for (int i = 0; i < 500; ++i) {
    game.assets["level"].uses.push_back(std::to_string(i));
    game.assets[std::to_string(i)] = {};
  }
  AssetManager assets({.frame_time = 0us, .frames_in_flight = 5, .grace = 0ms});
  Ok(assets.Mount(game.Cook()));
  Ok(assets.Load(AID("level")));
  for (int frame = 0; frame < 5; ++frame) assets.Update();
  EXPECT_GT(assets.Stats().assets, 250);
  EXPECT_EQ(assets.Stats().memory.bytes, 50100);
  UpdateUntil(assets, [&] { return assets.Stats().assets == 0 && assets.Stats().memory.bytes == 0; });
}

TEST_F(Runtime, DroppingAHandleCancelsItsLoad) {
  AssetManager assets({.grace = 1h, .threads = 0});
  Ok(assets.Mount(game.Cook()));
  EventLog log;
  AssetHandle crate = Ok(assets.RequestStream(AID("crate"), {.callback = log.Callback()}));
  UpdateUntil(assets, [&] { return assets.Stats().assets == 3; });
  crate = {};
  UpdateUntil(assets, [&] { return assets.Stats().assets == 0; });
  assets.CollectAll();
  EXPECT_EQ(assets.Stats().memory.bytes, 0);
  EXPECT_THAT(log.events, ElementsAre());
}

TEST_F(Runtime, LeasesEndWithTheirOwnerAndTheLeakReportSaysWhoHoldsWhat) {
  AssetManager assets({.grace = 0ms});
  Ok(assets.Mount(game.Cook()));
  LeaseOwner level = Ok(assets.MakeOwner("level 1"));
  LeaseOwner menu = Ok(assets.MakeOwner("the menu"));
  const AssetHandle crate = Ok(level.Lease(AID("crate")));
  EXPECT_EQ(Ok(level.Lease(IdOf("crate"))).Weak(), crate.Weak());
  Ok(level.Lease(AID("barrel")));
  Ok(menu.Lease(AID("barrel")));
  AssetHandle wood = Ok(assets.Load(AID("wood"), {"hud.cpp", 7}));
  UpdateUntilIdle(assets);
  EXPECT_EQ(assets.LeakReport(),
            "barrel: a lease of level 1; 100 bytes, and 1 reference\n"
            "barrel: a lease of the menu; 100 bytes, and 1 reference\n"
            "crate: a lease of level 1; 100 bytes, and 1 reference\n"
            "wood: 1 handle from hud.cpp:7; 348160 bytes\n");

  level = {};
  wood = {};
  UpdateUntilIdle(assets);
  EXPECT_EQ(crate.State(), LoadState::kStale);
  EXPECT_EQ(assets.Stats().assets, 3);
  menu.Release(AID("barrel"));
  UpdateUntilIdle(assets);
  EXPECT_EQ(assets.Stats().assets, 0);
  EXPECT_EQ(assets.LeakReport(), "");
}

TEST_F(Runtime, AFullTableIsAnErrorAndWhatIsUnheldMakesWay) {
  for (int i = 0; i < 100; ++i) game.assets[std::to_string(i)] = {};
  AssetManager assets({.grace = 1h, .max_assets = 16});
  Ok(assets.Mount(game.Cook()));
  for (int i = 0; i < 100; ++i) Ok(assets.Load(IdOf(std::to_string(i))));
  assets.CollectAll();
  std::vector<AssetHandle> held;
  held.reserve(16);
  for (int i = 0; i < 16; ++i) held.push_back(Ok(assets.Load(IdOf(std::to_string(i)))));
  EXPECT_THAT(ErrorOf(assets.Load(AID("wood"))).help, HasSubstr("max_assets"));
}

TEST_F(Runtime, UsesTheGamesAllocatorAndJobsAndOutlivesNeither) {
  class Jobs final : public JobSystem {
   public:
    void Submit(void (*job)(void*), void* context) override {
      const std::lock_guard lock(mutex);
      runs.push_back(std::async(std::launch::async, job, context));
    }
    std::mutex mutex;
    std::vector<std::future<void>> runs;
  } jobs;
  CountingAllocator allocator;
  AssetHandle survivor;
  {
    AssetManager assets({.allocator = &allocator, .job_system = &jobs});
    Ok(assets.Mount(game.Pack("paks")));
    const std::size_t tables = allocator.used;
    survivor = Ok(assets.RequestStream(AID("wood")));
    UpdateUntilIdle(assets);
    EXPECT_EQ(Joined(survivor), game.BytesOf("wood"));
    EXPECT_EQ(allocator.used - tables, game.BytesOf("wood").size());
    allocator.refuses = true;
    EXPECT_THAT(ErrorOf(assets.Load(AID("paint"))).message, HasSubstr("the allocator has no memory"));
  }
  EXPECT_FALSE(jobs.runs.empty());
  EXPECT_EQ(allocator.used, 0);
  EXPECT_EQ(survivor.State(), LoadState::kStale);
  EXPECT_THAT(ErrorOf(AssetManager({.allocator = &allocator}).Mount(game.Cook())).message,
              HasSubstr("no memory"));
}

TEST_F(Runtime, TheGamesThreadNeverAllocatesAfterSetUp) {
  for (int i = 0; i < 40; ++i) game.assets[std::to_string(i)] = {kMips, {"crate"}};
  if (HeapAllocations() == 0) GTEST_SKIP() << "the heap cannot be counted under a sanitizer";
  AssetManager assets({.budget = Mebibytes(2), .grace = 1ms, .reload_interval = 1ms});
  Ok(assets.Mount(game.Cook()));
  std::array<AssetId, 40> ids;
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = IdOf(std::to_string(i));
  std::array<AssetHandle, 16> window;
  int reloads = 0;
  const auto count = [](void* total, const AssetHandle& /*asset*/, AssetEvent event) {
    *static_cast<int*>(total) += event == AssetEvent::kDependencyReloaded ? 1 : 0;
  };
  std::atomic<bool> is_over = false;
  const auto cook = std::async(std::launch::async, [&] {
    while (!is_over) {
      ++game.assets["paint"].seed;
      game.Cook();
    }
  });

  const std::size_t before = HeapAllocations();
  std::size_t resolved = 0;
  for (std::size_t frame = 0; frame < 100000 && (frame < 1000 || reloads < 3); ++frame) {
    LeaseOwner owner = Ok(assets.MakeOwner("a frame"));
    Ok(owner.Lease(AID("barrel")));
    if (frame % 5 == 0)
      window[frame / 5 % window.size()] =
          Ok(assets.RequestStream(ids[frame / 5 % ids.size()], {.callback = {count, &reloads}}));
    assets.Update();
    for (const AssetHandle& handle : window) {
      handle.SetPriority({static_cast<float>(frame % 7)});
      resolved += assets.Resolve(handle.Weak()).Data() && handle.Dependency(0) ? 1 : 0;
    }
    std::this_thread::sleep_for(100us);
  }
  EXPECT_EQ(HeapAllocations(), before);
  is_over = true;
  EXPECT_GT(resolved, 1000);
  EXPECT_GE(reloads, 3);
}

}  // namespace
}  // namespace galley::test
