// What a frame loop calls must not touch the heap.
#include <gtest/gtest.h>

#include <cstdlib>
#include <thread>

#include "pipeline/toy_project.h"

namespace {

thread_local std::size_t heap_calls = 0;

}  // namespace

// A sanitizer has its own operators, and replacing them would blind it.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++heap_calls;
  void* block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  ++heap_calls;
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
  operator delete(block);
}
#endif

namespace galley::test {
namespace {

TEST(Allocation, NoneOnAnIdleTickInGetProgressOrForACallback) {
  ToyProject project(Files{{"a.toy", "say hello\nwarn careful"}});
  if (heap_calls == 0) GTEST_SKIP() << "the heap cannot be counted under a sanitizer";
  const auto coordinator = project.Open();
  ImportObserver observer;
  coordinator->SetObserver(&observer);
  int callbacks = 0;
  const auto count = [](void* total, const ImportEvent& /*event*/) { ++*static_cast<int*>(total); };
  Ok(coordinator->Enqueue("a.toy", Priority::kImmediate, {count, &callbacks}));
  coordinator->Tick();

  const std::size_t before = heap_calls;
  for (int frame = 0; frame < 60000 && (callbacks == 0 || frame < 100); ++frame) {
    coordinator->Tick();
    coordinator->GetProgress();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_EQ(heap_calls, before);
  EXPECT_EQ(callbacks, 1);
}

}  // namespace
}  // namespace galley::test
