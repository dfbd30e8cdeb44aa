#include "support/assertions.h"
#include "runtime/core.h"

namespace galley::runtime {
namespace {

using RuntimeDeathTest = test::AssertionTest;

// No test here starts a thread, since a death test forks.

TEST_F(RuntimeDeathTest, CoreNeedsItsLockToBeHeld) {
  const auto core = std::make_shared<Core>(RuntimeOptions{.max_assets = 8, .threads = 0});
  EXPECT_FALSE(core->With([&](ManagerState& /*state*/) { return core->IsBusy(); }));
  EXPECT_DEATH(core->IsBusy(), "IsHeld");
}

TEST_F(RuntimeDeathTest, TakingTheLockTwiceAbortsInsteadOfHanging) {
  const auto core = std::make_shared<Core>(RuntimeOptions{.max_assets = 8, .threads = 0});
  EXPECT_DEATH(core->With([&](ManagerState& /*state*/) { core->Update(); }), "would deadlock");
}

TEST_F(RuntimeDeathTest, NothingIsEvictedWhileDemandIsUnknown) {
  ManagerState state({.max_assets = 8, .threads = 0});
  const ManifestAsset asset{.kind = "toy", .size = {100}};
  AssetEntry& entry = *state.graph.Obtain({asset});
  EXPECT_DEATH(state.graph.Evict(entry), "IsSettled");

  while (state.graph.SettleOne()) {
  }
  state.graph.Evict(entry);
  EXPECT_EQ(state.graph.Entries().Count(), 0);
}

TEST_F(RuntimeDeathTest, NoPoolGoesOverItsBudget) {
  ManagerState state({.budget = {100}, .max_assets = 8, .threads = 0});
  Pool& pool = state.memory.PoolOf("toy");
  state.memory.Reserve(pool, {100});
  EXPECT_DEATH(state.memory.Reserve(pool, {1}), "usage.budget");
}

TEST_F(RuntimeDeathTest, ABlockIsRemovedOnlyFromTheListThatHasIt) {
  Block block;
  BlockList holder;
  BlockList other;
  holder.PushBack(block);
  EXPECT_DEATH(other.Remove(block), "first_ == &member");
}

}  // namespace
}  // namespace galley::runtime
