// A camera travels along a row of textures that is ten times the budget, and wants more than fits.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "runtime_bench.h"

namespace galley::bench {
namespace {

constexpr std::size_t kFrames = 3600;
constexpr std::size_t kInView = 400;
constexpr ByteSize kAssetSize = {349'664};

/// Counts for itself, so that the peak does not rest on the manager's word.
class Meter final : public Allocator {
 public:
  void* Allocate(std::size_t size) override {
    total += size;
    const std::size_t now = used += size;
    for (std::size_t most = peak; most < now && !peak.compare_exchange_weak(most, now);) continue;
    return operator new(size);
  }
  void Free(void* block, std::size_t size) override {
    operator delete(block);
    used -= size;
  }

  std::atomic<std::size_t> total = 0;
  std::atomic<std::size_t> used = 0;
  std::atomic<std::size_t> peak = 0;
};

double Megabytes(std::uint64_t bytes) {
  return static_cast<double>(bytes) / 1e6;
}

/// Where this takes much longer, the machine has taken the core away.
double SpinAFifthOfAMillisecond() {
  const Clock::time_point start = Clock::now();
  while (SecondsSince(start) < 0.0002) continue;
  return SecondsSince(start) * 1e3;
}

void ShowTimes(std::string_view label, std::vector<double> milliseconds) {
  std::sort(milliseconds.begin(), milliseconds.end());
  fmt::print("  {:<34}{:.3f} ms median, {:.3f} ms at 99.9%, {:.3f} ms at most\n", label,
             milliseconds[kFrames / 2], milliseconds[kFrames * 999 / 1000], milliseconds.back());
}

}  // namespace

void TimeStreaming(const fs::path& scratch) {
  const ByteSize budget = {kStreamedCount * kAssetSize.bytes / 10};
  Meter meter;
  AssetManager assets({.budget = budget, .allocator = &meter});
  Must(assets.Mount((scratch / "streamed").string()));
  const std::size_t tables = meter.used;

  std::vector<AssetHandle> in_view(kInView);
  std::vector<double> milliseconds;
  std::vector<double> control;
  std::size_t sharp_frames = 0;
  const Clock::time_point start = Clock::now();
  for (std::size_t frame = 0, next = 0; frame < kFrames; ++frame) {
    for (; next < kInView + 2 * frame; ++next)
      in_view[next % kInView] = Must(assets.RequestStream(AssetName::Of(EntryName(next % kStreamedCount))));
    for (std::size_t i = 0; i < kInView; ++i) {
      const float distance = 1 + std::abs(static_cast<float>(i) - kInView / 2.0F) / 20;
      in_view[(next + i) % kInView].SetPriority({1 / (distance * distance)});
    }
    const Clock::time_point before = Clock::now();
    assets.Update();
    milliseconds.push_back(SecondsSince(before) * 1e3);
    control.push_back(SpinAFifthOfAMillisecond());
    const Result<SlicedBytes> nearest = in_view[(next + kInView / 2) % kInView].Data();
    sharp_frames += nearest && nearest->SliceCount() == 4 ? 1 : 0;
    std::this_thread::sleep_until(start + (frame + 1) * std::chrono::microseconds(16'667));
  }

  fmt::print("  {:<34}{:.0f} MB in {} frames; the nearest asset was whole in {}\n", "streamed",
             Megabytes(meter.total - tables), kFrames, sharp_frames);
  fmt::print("  {:<34}{:.1f} MB of {:.1f}; {:.1f} allocated, with read buffers\n", "peak of the pool",
             Megabytes(assets.Usage("mixed").peak.bytes), Megabytes(budget.bytes),
             Megabytes(meter.peak - tables));
  ShowTimes("Update", milliseconds);
  ShowTimes("a bare loop of 0.2 ms", control);
}

}  // namespace galley::bench
