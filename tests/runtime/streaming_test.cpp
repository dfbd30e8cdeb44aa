// Detail, priorities and budgets.
#include <deque>
#include <thread>

#include "runtime/toy_game.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Streaming : public testing::Test {
 protected:
  Streaming() {
    for (const char* name : {"a", "b", "c"}) game.assets[name] = {kMips};
  }

  /// Its detail and optional assets have `soft` bytes.
  static RuntimeOptions WithRoomFor(std::uint64_t soft) {
    return {.budget = {soft / 7 * 8}, .grace = std::chrono::hours(1)};
  }

  ToyGame game;
};

TEST_F(Streaming, DetailArrivesCoarseFirstAndFollowsWhatIsAskedFor) {
  AssetManager assets;
  Ok(assets.Mount(game.Pack("paks")));
  const AssetHandle a = Ok(assets.RequestStream(AID("a")));
  EXPECT_EQ(a.Detail({1})->end.bytes, 86016);
  std::set<std::uint32_t> seen;
  UpdateUntil(assets, [&] { return *seen.insert(SlicesOf(a)).first == 4; });
  EXPECT_THAT(seen, ElementsAre(0, 2, 3, 4));
  EXPECT_EQ(Joined(a), game.BytesOf("a"));

  a.SetFinest({9});
  UpdateUntilIdle(assets);
  EXPECT_EQ(assets.Stats().memory.bytes, 4096);
  EXPECT_EQ(Joined(Ok(assets.Load(AID("a")))), game.BytesOf("a"));
}

TEST_F(Streaming, DetailThatCannotFitNeitherHoldsUpOthersNorTakesTheirs) {
  game.assets["wall"] = {{400'000}};
  for (const std::size_t top_mip : {900'000, 2'000'000}) {
    game.assets["hero"] = {{4096, top_mip}};
    AssetManager assets(WithRoomFor(1'200'000));
    Ok(assets.Mount(game.Cook()));
    const AssetHandle wall = Ok(assets.Load(AID("wall")));
    const AssetHandle a = Ok(assets.RequestStream(AID("a")));
    UpdateUntilIdle(assets);
    const AssetHandle hero = Ok(assets.RequestStream(AID("hero"), {{1e6}}));
    const AssetHandle b = Ok(assets.RequestStream(AID("b")));
    UpdateUntilIdle(assets);
    EXPECT_EQ(std::tuple(SlicesOf(hero), SlicesOf(a), SlicesOf(b)), std::tuple(1, 4, 4)) << top_mip;
  }
}

TEST_F(Streaming, WhatIsTooBigToLoadWholeStillStreams) {
  AssetManager assets(WithRoomFor(100'000));
  Ok(assets.Mount(game.Cook()));
  const AssetHandle a = Ok(assets.RequestStream(AID("a"), {.finest = {3}}));
  UpdateUntilIdle(assets);
  EXPECT_FALSE(assets.Load(AID("a")));
  a.SetFinest({2});
  UpdateUntilIdle(assets);
  EXPECT_EQ(SlicesOf(a), 2);

  EXPECT_FALSE(assets.Load(AID("b")));
  Ok(assets.Wait(Ok(assets.RequestStream(AID("b")))));
}

TEST_F(Streaming, ALoadAfterAPatchGivesTheNewVersionAndACrampedReloadIsTriedAgain) {
  game.Pack("old");
  game.assets["a"].seed = 7;
  game.Pack("new");
  game.Patch("old", "new", "patch.pak");
  {
    AssetManager assets;
    Ok(assets.Mount(game.PathOf("old")));
    const AssetHandle coarse = Ok(assets.RequestStream(AID("a"), {.finest = {2}}));
    UpdateUntilIdle(assets);
    Ok(assets.Mount(game.PathOf("patch.pak")));
    EXPECT_EQ(Joined(Ok(assets.Load(AID("a")))), game.BytesOf("a"));
  }
  AssetManager assets({.budget = {800'000}});
  Ok(assets.Mount(game.PathOf("old")));
  const AssetHandle a = Ok(assets.Load(AID("a")));
  const AssetHandle b = Ok(assets.Load(AID("b")));
  Ok(assets.Mount(game.PathOf("patch.pak")));
  UpdateUntil(assets, [&] { return a.GetError().has_value(); });
  assets.Unload(b);
  UpdateUntil(assets, [&] { return Joined(a) == game.BytesOf("a"); });
}

TEST_F(Streaming, AFileThatIsPutBackIsLoadedAndALeaseOutlivesItsName) {
  AssetManager assets({.reload_interval = std::chrono::milliseconds(1)});
  Ok(assets.Mount(game.Cook()));
  const std::string file = game.PathOf("loose/" + Hash::Of(game.BytesOf("a")).ToString());
  std::filesystem::rename(file, game.PathOf("aside"));
  LeaseOwner owner = Ok(assets.MakeOwner("a level"));
  const AssetHandle a = Ok(owner.Lease(AID("a")));
  EXPECT_FALSE(assets.Wait(a));
  std::this_thread::sleep_for(std::chrono::milliseconds(30));  // So that the folder's time moves.
  std::filesystem::rename(game.PathOf("aside"), file);
  UpdateUntil(assets, [&] { return SlicesOf(a) == 4; });

  game.assets.erase("a");
  game.Cook();
  UpdateUntil(assets, [&] { return !assets.RequestStream(AID("a")); });
  owner.Release(AID("a"));
  EXPECT_EQ(assets.LeakReport(), "");
}

TEST_F(Streaming, RoomIsMadeForManyAssetsAtOnce) {
  constexpr std::size_t kHalf = 30;
  for (std::size_t i = 0; i < 2 * kHalf; ++i) game.assets[std::to_string(i)] = {{20000, 65536}};
  RuntimeOptions options = WithRoomFor(kHalf * (2 * 20000 + 65536) + 100);
  options.frames_in_flight = 100;
  AssetManager assets(options);
  Ok(assets.Mount(game.Pack("paks")));
  std::vector<AssetHandle> handles;
  for (std::size_t i = 0; i < 2 * kHalf; ++i)
    handles.push_back(Ok(assets.RequestStream(IdOf(std::to_string(i)), {{i < kHalf ? 100.0F : 1.0F}})));
  UpdateUntilIdle(assets);

  for (const AssetHandle& handle : std::span(handles).last(kHalf)) handle.SetPriority({10000});
  std::size_t frames = 0;
  UpdateUntil(assets, [&] {
    ++frames;
    return std::ranges::all_of(std::span(handles).last(kHalf),
                               [](const auto& each) { return SlicesOf(each) == 2; });
  });
  // One at a time, each would wait out the frames in flight.
  EXPECT_LT(frames, kHalf * options.frames_in_flight / 2);
}

TEST_F(Streaming, TheHighestPriorityIsReadFirstEvenIfItWasChangedLate) {
  AssetManager assets({.frame_bytes = {20480}, .threads = 1});
  Ok(assets.Mount(game.Cook()));
  std::string order;
  const auto note = [](void* text, const AssetHandle& asset, AssetEvent event) {
    if (event == AssetEvent::kReady) *static_cast<std::string*>(text) += asset.Name();
  };
  const AssetHandle a = Ok(assets.RequestStream(AID("a"), {.priority = {2}, .callback = {note, &order}}));
  const AssetHandle b = Ok(assets.RequestStream(AID("b"), {.priority = {3}, .callback = {note, &order}}));
  const AssetHandle c = Ok(assets.RequestStream(AID("c"), {.priority = {1}, .callback = {note, &order}}));
  assets.Update();
  EXPECT_EQ(assets.Stats().memory.bytes, 20480);
  c.SetPriority({9});
  UpdateUntilIdle(assets);
  EXPECT_EQ(order, "bca");
}

TEST_F(Streaming, DetailMovesToWhereThePriorityIs) {
  AssetManager assets(WithRoomFor(550'000));
  Ok(assets.Mount(game.Cook()));
  const AssetHandle a = Ok(assets.RequestStream(AID("a"), {.priority = {3}}));
  const AssetHandle b = Ok(assets.RequestStream(AID("b")));
  UpdateUntilIdle(assets);
  EXPECT_EQ(std::pair(SlicesOf(a), SlicesOf(b)), std::pair(4U, 3U));
  b.SetPriority({100});
  UpdateUntilIdle(assets);
  EXPECT_EQ(std::pair(SlicesOf(a), SlicesOf(b)), std::pair(3U, 4U));
}

TEST_F(Streaming, WhatIsRequiredTakesRoomFromTheUnheldThenDetailThenTheOptional) {
  game.assets["unheld"] = {{100'000}};
  game.assets["extra"] = {{100'000}};
  game.assets["user"] = {.uses = {"extra"}};
  game.assets["big"] = {{200'000}};
  game.assets["bigger"] = {{250'000}};
  game.assets["biggest"] = {{200'000}};
  AssetManager assets({.budget = {700'000}, .grace = std::chrono::hours(1)});
  Ok(assets.Mount(game.Cook()));
  Ok(assets.Load(AID("unheld")));
  EventLog log;
  const AssetHandle user =
      Ok(assets.RequestStream(AID("user"), {.need = Need::kOptional, .callback = log.Callback()}));
  const AssetHandle a = Ok(assets.RequestStream(AID("a"), {.finest = {1}}));
  std::vector<AssetHandle> required;
  const auto require = [&](const AssetKey& key) {
    required.push_back(Ok(assets.RequestStream(key)));
    UpdateUntilIdle(assets);
    EXPECT_TRUE(required.back().IsReady());
    return std::tuple(assets.Stats().assets - required.size(), SlicesOf(a), user.State());
  };
  EXPECT_EQ(require(AID("big")), std::tuple(4, 3, LoadState::kReady));
  EXPECT_EQ(require(AID("bigger")), std::tuple(3, 2, LoadState::kReady));
  EXPECT_EQ(require(AID("biggest")), std::tuple(2, 1, LoadState::kSkipped));
  EXPECT_THAT(log.events, ElementsAre(AssetEvent::kReady, AssetEvent::kSkipped));
  EXPECT_THAT(user.GetError()->message, HasSubstr("extra is optional"));

  user.SetPriority({5});
  UpdateUntilIdle(assets);
  EXPECT_EQ(user.State(), LoadState::kSkipped);
  required.pop_back();
  user.SetPriority({5});
  UpdateUntilIdle(assets);
  EXPECT_TRUE(user.IsReady());
  EXPECT_LE(assets.Usage("toy").peak.bytes, 700'000);
}

TEST_F(Streaming, AFullPoolHoldsUpNoOtherAndLoadSaysWhatIsWrong) {
  game.assets["huge"] = {{500'000}};
  game.assets["other"] = {.slices = {500'000}, .kind = "sound"};
  AssetManager assets({.pools = {{{"toy"}, {400'000}}}});
  Ok(assets.Mount(game.Cook()));
  EXPECT_EQ(ErrorOf(assets.Load(AID("huge"))).message, "huge is larger than its pool's whole budget");
  AssetHandle a = Ok(assets.Load(AID("a")));
  EXPECT_THAT(ErrorOf(assets.Load(AID("b"))).message,
              HasSubstr("no room for b, with 348160 of its pool's 400000 bytes"));
  EXPECT_TRUE(assets.Load(AID("other")));
  a = {};
  assets.CollectAll();
  EXPECT_TRUE(assets.Load(AID("b")));
}

TEST_F(Streaming, TenTimesTheBudgetGoesThroughWithoutPassingItThoughEveryPriorityChangesEachFrame) {
  for (int i = 0; i < 120; ++i) game.assets[std::to_string(i)] = {{4096, 16384, 65536}};
  CountingAllocator allocator;
  AssetManager assets({.budget = {1'000'000},
                       .frame_time = {},
                       .grace = std::chrono::hours(1),
                       .max_assets = 256,
                       .allocator = &allocator});
  Ok(assets.Mount(game.Pack("paks")));
  const std::size_t tables = allocator.used;
  std::deque<AssetHandle> window;
  float wobble = 1;
  for (int i = 0; i < 120; ++i) {
    window.push_front(Ok(assets.RequestStream(IdOf(std::to_string(i)))));
    if (window.size() > 60) window.pop_back();
    UpdateUntil(assets, [&] {
      wobble = 2.01F - wobble;
      for (const AssetHandle& each : window) each.SetPriority({&each == &window.front() ? 100 : wobble});
      return SlicesOf(window.front()) == 3;
    });
    ASSERT_EQ(Joined(window.front()), game.BytesOf(std::to_string(i)));
  }
  EXPECT_LE(allocator.peak - tables, 1'000'000);
  EXPECT_GT(allocator.peak - tables, 750'000);
}

}  // namespace
}  // namespace galley::test
