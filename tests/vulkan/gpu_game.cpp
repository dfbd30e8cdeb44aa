#include "vulkan/gpu_game.h"

#include <thread>

// The driver and the validation layers leak on their own. The viewer's tests destroy their device, where the
// layers report any object that galley has left.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(readability-identifier-naming)
  return "leak:libvulkan_lvp\nleak:libVkLayer_khronos_validation";
}

namespace galley::test {

const view::Context& GpuGame::Gpu() {
  // Never destroyed: once the driver is unloaded, LeakSanitizer takes what it had kept for leaks.
  static const view::Context* const context = new view::Context({.validates = true});
  return *context;
}

void GpuGame::RunUntil(const std::function<void()>& frame, const std::function<bool()>& is_done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  do {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("it never came to pass");
    frame();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  } while (!is_done());
}

Bytes GpuGame::ReadBack(std::size_t size, const std::function<void(view::Frame&, VkBuffer)>& record) {
  view::Cleanup cleanup;
  const view::HostBuffer target = Gpu().MakeHostBuffer(cleanup, {size});
  view::Frame frame(Gpu());
  frame.Begin();
  record(frame, target.buffer);
  frame.Submit();
  frame.Wait();
  return {target.bytes.begin(), target.bytes.end()};
}

}  // namespace galley::test
