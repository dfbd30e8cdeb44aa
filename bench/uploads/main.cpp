// Streams every asset that standard input names to the GPU at once, and reports each frame's cost.
// Usage: bench-uploads DATA BUDGET_KIB < names
#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <thread>

#include "galley/asset_manager.h"
#include "galley/vulkan_uploader.h"
#include "view/gpu/context.h"

int main(int argc, char** argv) {
  using galley::view::Must;
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds kFrame(16667);
  if (argc != 3) return 2;
  const galley::ByteSize budget{std::stoull(argv[2]) << 10U};
  const galley::view::Context gpu({});
  const auto uploader = Must(galley::vulkan::Uploader::Create(gpu.Lent()));
  // With time to spare, so that it is the bytes that bound a frame.
  galley::AssetManager assets(
      {.frame_bytes = budget, .frame_time = std::chrono::milliseconds(4), .uploader = uploader.get()});
  Must(assets.Mount(argv[1]));
  std::vector<galley::AssetHandle> handles;
  for (std::string name; std::getline(std::cin, name);)
    handles.push_back(Must(assets.RequestStream(galley::SpeltName(name))));

  std::uint64_t most = 0;
  std::vector<double> milliseconds;
  do {
    const Clock::time_point start = Clock::now();
    const galley::ByteSize before = uploader->Stats().sent;
    assets.Update();
    Must(uploader->Flush());
    milliseconds.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    most = std::max(most, uploader->Stats().sent.bytes - before.bytes);
    std::this_thread::sleep_until(start + kFrame);
  } while (assets.Stats().is_busy);

  std::ranges::sort(milliseconds);
  const auto ready = static_cast<std::size_t>(std::ranges::count_if(handles, &galley::AssetHandle::IsReady));
  fmt::print(
      "  {} of {} assets, {:.0f} MB in {} frames; at most {} KiB of {} in a frame; a frame takes {:.2f} ms, "
      "{:.2f} at p99, {:.2f} at most\n",
      ready, handles.size(), static_cast<double>(uploader->Stats().sent.bytes) / 1e6, milliseconds.size(),
      (most + 1023) >> 10U, budget.bytes >> 10U, milliseconds[milliseconds.size() / 2],
      milliseconds[milliseconds.size() * 99 / 100], milliseconds.back());
  return most <= budget.bytes && ready == handles.size() ? 0 : 1;
}
