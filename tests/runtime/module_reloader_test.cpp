#include "galley/module_reloader.h"

#include <gmock/gmock.h>

#include "support/disk.h"
#include "support/results.h"

namespace galley::test {
namespace {

Bytes ModuleWithStep(int step) {
  return ReadBytes(GALLEY_MODULES "/counter_" + std::to_string(step) + ".module");
}

TEST(ModuleReloader, HandsStateToNewCodeAndKeepsTheOldWhenTheNewIsBad) {
  const TempFolder folder;
  const auto build = [&](ByteSpan bytes) {
    WriteBytes(folder / "next", bytes);
    std::filesystem::rename(folder / "next", folder / "game.so");
  };
  int running = 0;
  {
    build(ModuleWithStep(1));
    ModuleReloader module = Ok(ModuleReloader::Open((folder / "game.so").string(), &running, {}));
    const auto count = [&] { return module.Find<int()>("Count")(); };
    EXPECT_EQ(count(), 1);
    EXPECT_FALSE(Ok(module.Update()));

    const Bytes whole = ModuleWithStep(10);
    build(ByteSpan(whole).first(1000));
    EXPECT_THAT(ErrorOf(module.Update()).message,
                testing::EndsWith("game.so is cut short, or is no shared library"));
    EXPECT_FALSE(Ok(module.Update()));
    build(ModuleWithStep(0));
    EXPECT_THAT(ErrorOf(module.Update()).message, testing::EndsWith("game.so refused to start"));
    EXPECT_EQ(count(), 2);

    build(whole);
    EXPECT_TRUE(Ok(module.Update()));
    EXPECT_EQ(count(), 12);
    EXPECT_EQ(running, 1);
  }
  EXPECT_EQ(running, 0);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.Path()), {}), 1);
}

TEST(ModuleReloader, LeavesAFileThatTheLinkerMayStillBeWriting) {
  const TempFolder folder;
  int running = 0;
  WriteBytes(folder / "game.so", ModuleWithStep(1));
  ModuleReloader module =
      Ok(ModuleReloader::Open((folder / "game.so").string(), &running, std::chrono::hours(1)));
  WriteText(folder / "game.so", "half");
  EXPECT_FALSE(Ok(module.Update()));
  EXPECT_EQ(module.Find<int()>("Count")(), 1);
}

}  // namespace
}  // namespace galley::test
