#include "base/thread_pool.h"

#include <gtest/gtest.h>

#include <future>
#include <string>

namespace galley {
namespace {

TEST(ThreadPool, RunsByPriorityThenInOrder) {
  std::string order;
  std::promise<void> gate;
  {
    ThreadPool pool(1);
    pool.Submit(Priority::kImmediate, [&] { gate.get_future().wait(); });
    pool.Submit(Priority::kBackground, [&] { order += 'e'; });
    pool.Submit(Priority::kNormal, [&] { order += 'c'; });
    pool.Submit(Priority::kNormal, [&] { order += 'd'; });
    const auto raised = pool.Submit(Priority::kBackground, [&] { order += 'b'; });
    pool.Submit(Priority::kImmediate, [&] { order += 'a'; });
    pool.Raise(raised, Priority::kImmediate);
    gate.set_value();
  }
  EXPECT_EQ(order, "abcde");
}

TEST(ThreadPool, NestedLoopsRunEveryChunkOnce) {
  std::vector<std::atomic<int>> runs(800);
  {
    ThreadPool pool(3);
    for (std::size_t task = 0; task < 8; ++task) {
      pool.Submit(Priority::kNormal, [&, task] {
        pool.ParallelFor(10, [&](std::size_t outer) {
          pool.ParallelFor(10, [&](std::size_t inner) { ++runs[task * 100 + outer * 10 + inner]; });
        });
      });
    }
  }
  for (const auto& count : runs) EXPECT_EQ(count, 1);
}

TEST(ThreadPool, LoopYieldsToAnUrgentTaskBetweenChunks) {
  std::string order;
  {
    ThreadPool pool(1);
    pool.Submit(Priority::kNormal, [&] {
      pool.ParallelFor(3, [&](std::size_t chunk) {
        order += std::to_string(chunk);
        if (chunk != 0) return;
        pool.Submit(Priority::kNormal, [&] { order += 'n'; });
        pool.Submit(Priority::kImmediate, [&] { order += '!'; });
      });
    });
  }
  EXPECT_EQ(order, "0!12n");
}

TEST(ThreadPool, MemoryBoundsHowManyRunAtOnce) {
  std::atomic<int> running = 0;
  std::atomic<int> overlaps = 0;
  std::atomic<int> finished = 0;
  {
    ThreadPool pool(4, Mebibytes(100));
    for (const std::uint64_t size : {60, 60, 500, 60, 60}) {
      const auto work = [&] {
        if (++running > 1) ++overlaps;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        --running;
        ++finished;
      };
      pool.Submit(Priority::kNormal, work, Mebibytes(size));
    }
  }
  EXPECT_EQ(overlaps, 0);
  EXPECT_EQ(finished, 5);
}

}  // namespace
}  // namespace galley
