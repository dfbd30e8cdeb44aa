// Two stores on one folder stand for the writers of two platforms.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "pipeline/store/store.h"
#include "support/disk.h"
#include "support/results.h"

namespace galley::test {
namespace {

Hash KeyNumber(int number) {
  return Hash::Of("key " + std::to_string(number));
}

TEST(SharedStore, OneThatHasMissedOftenStillFindsWhatTheOtherAdds) {
  const TempFolder folder;
  const auto first = Ok(Store::Open(DiskPath(folder.Path().string())));
  const auto second = Ok(Store::Open(DiskPath(folder.Path().string())));
  Ok(first->PutRecord(KeyNumber(-1), AsBytes("own")));
  Ok(first->Commit());
  // After this many misses, a store answers from a list of its keys.
  for (int number = 0; number < 3000; ++number) ASSERT_FALSE(first->GetRecord(KeyNumber(number)));

  Ok(second->PutRecord(KeyNumber(1), AsBytes("one")));
  Ok(second->PutRecord(KeyNumber(2), AsBytes("two")));
  Ok(second->Commit());
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  EXPECT_EQ(AsText(first->GetRecord(KeyNumber(1)).value()), "one");
  EXPECT_EQ(AsText(first->GetRecord(KeyNumber(2)).value()), "two");
}

TEST(SharedStore, AWriterThatNeverPausesStillGivesTheOtherItsTurns) {
  const TempFolder folder;
  WriteTurns greedy = Ok(WriteTurns::Open(DiskPath(folder.Path().string())));
  WriteTurns modest = Ok(WriteTurns::Open(DiskPath(folder.Path().string())));
  std::atomic<bool> is_done = false;
  std::atomic<int> writers = 0;
  const auto write = [&] {
    EXPECT_EQ(++writers, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    --writers;
    return Status();
  };
  std::thread other([&] {
    while (!is_done) EXPECT_TRUE(greedy.Take(write));
  });
  for (int turn = 0; turn < 50; ++turn) EXPECT_TRUE(modest.Take(write));
  is_done = true;
  other.join();
}

}  // namespace
}  // namespace galley::test
