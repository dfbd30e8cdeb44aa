#include <future>
#include <random>
#include <shared_mutex>

#include "runtime/toy_game.h"

namespace galley::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

class Reload : public testing::Test {
 protected:
  Reload() {
    game.assets = {{"wood", {kMips}}, {"paint", {.uses = {"wood"}}}, {"crate", {.uses = {"paint"}}}};
  }

  ToyGame game;
};

TEST_F(Reload, SwapsInUpdateKeepsTheOldForItsFramesAndTellsUsers) {
  CountingAllocator allocator;
  ToyUploader uploader;
  AssetManager assets(
      {.frames_in_flight = 2, .reload_interval = 1ms, .allocator = &allocator, .uploader = &uploader});
  Ok(assets.Mount(game.Cook()));
  const AssetHandle wood = Ok(assets.Load(AID("wood")));
  EventLog log;
  const AssetHandle crate = Ok(assets.RequestStream(AID("crate"), {.callback = log.Callback()}));
  UpdateUntilIdle(assets);
  const Bytes old_bytes = game.BytesOf("wood");
  const ByteSpan old_head = Ok(wood.Data()).Head();
  const UploadId old_upload = wood.Upload();
  const std::uint32_t revision = wood.Revision();

  game.assets["wood"].seed = 2;
  game.assets["other"] = {{3'000'000}};
  game.Cook();
  Ok(assets.Load(AID("other")));
  EXPECT_EQ(Joined(wood), old_bytes);
  UpdateUntil(assets, [&] { return wood.Revision() != revision; });
  EXPECT_EQ(Joined(wood), game.BytesOf("wood"));
  EXPECT_THAT(log.events, ElementsAre(AssetEvent::kReady, AssetEvent::kDependencyReloaded));

  for (int frame = 0; frame < 2; ++frame) assets.Update();
  EXPECT_TRUE(uploader.Exists(old_upload));
  EXPECT_TRUE(std::ranges::equal(old_head, ByteSpan(old_bytes).first(old_head.size())));
  UpdateUntilIdle(assets);
  EXPECT_FALSE(uploader.Exists(old_upload));
}

TEST_F(Reload, ANewReferenceIsLoadedBeforeTheSwapAndTheOldOneIsLetGo) {
  AssetManager assets({.grace = 0ms, .reload_interval = 1ms});
  Ok(assets.Mount(game.Cook()));
  const AssetHandle paint = Ok(assets.Load(AID("paint")));
  game.assets["steel"] = {kMips};
  game.assets["paint"].uses = {"steel"};
  game.Cook();
  UpdateUntil(assets, [&] { return Ok(paint.Dependency(0)).Name() == "steel"; });
  EXPECT_EQ(Joined(Ok(paint.Dependency(0))), game.BytesOf("steel"));
  UpdateUntil(assets, [&] { return assets.Stats().assets == 2; });
}

TEST_F(Reload, ABadVersionLeavesTheOldInPlaceAndAFailedAssetMendsItself) {
  game.assets["lamp"].uses = {"bulb"};
  AssetManager assets({.reload_interval = 1ms});
  Ok(assets.Mount(game.Cook()));
  EventLog log;
  const AssetHandle lamp = Ok(assets.RequestStream(AID("lamp")));
  const AssetHandle paint = Ok(assets.RequestStream(AID("paint"), {.callback = log.Callback()}));
  UpdateUntilIdle(assets);
  EXPECT_EQ(lamp.State(), LoadState::kFailed);
  const Bytes old_bytes = game.BytesOf("paint");
  game.assets["paint"] = {.uses = {"bulb"}, .seed = 2};
  game.Cook();
  UpdateUntil(assets, [&] { return log.Has(AssetEvent::kUpdateFailed); });
  EXPECT_EQ(Joined(paint), old_bytes);

  game.assets["bulb"] = {};
  game.Cook();
  UpdateUntil(assets, [&] { return lamp.IsReady() && log.Has(AssetEvent::kReloaded); });
  EXPECT_EQ(Joined(paint), game.BytesOf("paint"));
  EXPECT_FALSE(paint.GetError());
}

TEST_F(Reload, AFileThatHasGoneIsNeverMixedWithItsSuccessor) {
  AssetManager assets({.reload_interval = 0ms});
  Ok(assets.Mount(game.Cook()));
  const AssetHandle wood = Ok(assets.RequestStream(AID("wood"), {.finest = {2}}));
  UpdateUntilIdle(assets);
  game.assets["wood"].seed = 2;
  game.Cook();
  wood.SetFinest({0});
  UpdateUntilIdle(assets);
  EXPECT_EQ(Joined(wood), game.BytesOf("wood"));
}

TEST_F(Reload, StartsCoarseWhenTwoVersionsDoNotFit) {
  AssetManager assets({.budget = {450'000}, .reload_interval = 1ms});
  Ok(assets.Mount(game.Cook()));
  const AssetHandle wood = Ok(assets.RequestStream(AID("wood")));
  UpdateUntil(assets, [&] { return SlicesOf(wood) == 4; });
  game.assets["wood"].seed = 2;
  game.Cook();
  UpdateUntil(assets, [&] { return Joined(wood) == game.BytesOf("wood"); });
}

/// Each round's assets refer to others at random, and only ever to later ones in that round's order.
void Shuffle(ToyGame& game, std::mt19937& random, int count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (int i = 0; i < count; ++i) names.push_back(std::to_string(i));
  std::ranges::shuffle(names, random);
  for (std::size_t i = 0; i < names.size(); ++i) {
    ToyAsset& asset = game.assets[names[i]];
    asset.uses.clear();
    while (i + 1 < names.size() && random() % 5 < 2)
      asset.uses.push_back(names[i + 1 + random() % (names.size() - i - 1)]);
    if (random() % 3 != 0) continue;
    asset.seed = static_cast<std::uint32_t>(random());
    asset.slices =
        random() % 2 == 0 ? std::vector<std::size_t>{2000} : std::vector<std::size_t>{2000, 40'000, 60'000};
  }
}

class Stress : public testing::TestWithParam<unsigned> {};

TEST_P(Stress, ManyThreadsRequestReadAndReleaseThroughReloadsAndAllEndsUpCurrent) {
  constexpr int kAssets = 40;
  ToyGame game;
  std::mt19937 cooks_random(GetParam());
  Shuffle(game, cooks_random, kAssets);
  ToyUploader uploader;
  CountingAllocator allocator;
  const ByteSize budget = GetParam() % 2 == 0 ? ByteSize{1'200'000} : kNoLimit;
  AssetManager assets({.budget = budget,
                       .frames_in_flight = 1,
                       .grace = 2ms,
                       .reload_interval = 1ms,
                       .max_assets = 128,
                       .allocator = &allocator,
                       .uploader = GetParam() % 4 < 2 ? &uploader : nullptr});
  Ok(assets.Mount(game.Cook()));
  const std::size_t tables = allocator.used;

  std::shared_mutex frame;
  std::atomic<int> players = 4;
  const auto play = [&](unsigned seed) {
    std::mt19937 random(seed);
    std::array<AssetHandle, 4> held;
    LeaseOwner owner;
    for (int turn = 0; turn < 400; ++turn) {
      AssetHandle& handle = held[random() % held.size()];
      const AssetId id = IdOf(std::to_string(random() % kAssets));
      const StreamOptions options = {{static_cast<float>(random() % 9)},
                                     {static_cast<std::uint32_t>(random() % 3)},
                                     static_cast<Need>(random() % 2)};
      switch (random() % 8) {
        case 0: {
          const Result<AssetHandle> loaded = assets.Load(id);
          EXPECT_TRUE(loaded || budget != kNoLimit) << loaded.GetError().message;
          break;
        }
        case 1:
          assets.Unload(handle);
          break;
        case 2:
          owner = Ok(assets.MakeOwner("a player"));
          handle = Ok(owner.Lease(id, options));
          break;
        case 3:
          handle.SetPriority(options.priority);
          break;
        default:
          handle = Ok(assets.RequestStream(id, options));
      }
      std::this_thread::sleep_for(200us);
      const std::shared_lock in_frame(frame);
      for (const AssetHandle& each : held) {
        const Result<SlicedBytes> bytes = each.Data();
        if (!bytes) continue;
        EXPECT_EQ(bytes->Head()[9], 0);
        for (std::uint32_t slot = 0; slot < each.DependencyCount(); ++slot)
          EXPECT_TRUE(Ok(each.Dependency(slot)).IsReady());
      }
    }
    --players;
  };
  std::vector<std::future<void>> threads;
  for (unsigned i = 0; i < 4; ++i)
    threads.push_back(std::async(std::launch::async, play, GetParam() * 10 + i));
  threads.push_back(std::async(std::launch::async, [&] {
    for (; players > 0; std::this_thread::sleep_for(5ms)) {
      Shuffle(game, cooks_random, kAssets);
      game.Cook();
    }
  }));
  std::vector<AssetHandle> watched;
  watched.reserve(5);
  for (int i = 0; i < 5; ++i)
    watched.push_back(Ok(assets.RequestStream(IdOf(std::to_string(i)), {.finest = {2}})));
  for (const auto deadline = std::chrono::steady_clock::now() + 100s; players > 0;
       std::this_thread::sleep_for(100us)) {
    if (std::chrono::steady_clock::now() > deadline) std::abort();
    const std::unique_lock between_frames(frame);
    assets.Update();
  }
  for (auto& thread : threads) thread.get();

  UpdateUntil(assets, [&] {
    return std::ranges::all_of(watched, [&](const AssetHandle& each) {
      const Result<SlicedBytes> bytes = each.Data();
      return bytes && each.DependencyCount() == game.assets[each.Name()].uses.size() &&
             std::ranges::equal(bytes->Head().first(100), ByteSpan(game.BytesOf(each.Name())).first(100));
    });
  });
  watched.clear();
  UpdateUntil(assets, [&] { return assets.Stats().assets == 0 && !assets.Stats().is_busy; });
  EXPECT_EQ(allocator.used, tables);
  EXPECT_LE(allocator.peak - tables, budget.bytes);
  EXPECT_EQ(uploader.Count(), 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Stress, testing::Range(0U, 8U));

}  // namespace
}  // namespace galley::test
