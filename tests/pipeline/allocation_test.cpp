// What a frame loop calls must not touch the heap.
#include <gtest/gtest.h>

#include <thread>

#include "pipeline/toy_project.h"
#include "support/heap_calls.h"

namespace galley::test {
namespace {

TEST(Allocation, NoneOnAnIdleTickInGetProgressOrForACallback) {
  ToyProject project(Files{{"a.toy", "say hello\nwarn careful"}});
  if (HeapCalls() == 0) GTEST_SKIP() << "the heap cannot be counted under a sanitizer";
  const auto coordinator = project.Open();
  ImportObserver observer;
  coordinator->SetObserver(&observer);
  int callbacks = 0;
  const auto count = [](void* total, const ImportEvent& /*event*/) { ++*static_cast<int*>(total); };
  Ok(coordinator->Enqueue("a.toy", Priority::kImmediate, {count, &callbacks}));
  coordinator->Tick();

  const std::size_t before = HeapCalls();
  for (int frame = 0; frame < 60000 && (callbacks == 0 || frame < 100); ++frame) {
    coordinator->Tick();
    coordinator->GetProgress();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_EQ(HeapCalls(), before);
  EXPECT_EQ(callbacks, 1);
}

}  // namespace
}  // namespace galley::test
