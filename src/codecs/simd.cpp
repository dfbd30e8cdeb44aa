#include "codecs/simd.h"

#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <string>

#include "base/try.h"

namespace galley {
namespace {

constexpr std::array<std::string_view, 4> kNames = {"scalar", "sse4", "avx2", "avx512"};

SimdLevel CpuLevel() {
  const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  if ((targets & HWY_AVX3) != 0) return SimdLevel::kAvx512;
  if ((targets & HWY_AVX2) != 0) return SimdLevel::kAvx2;
  return (targets & HWY_SSE4) != 0 ? SimdLevel::kSse4 : SimdLevel::kScalar;
}

std::string_view EnvironmentCap() {
  const char* value = std::getenv("GALLEY_SIMD");
  return value != nullptr && *value != '\0' ? value : kNames.back();
}

// The cap is kept here, not in Highway, whose own would also slow a host program's kernels.
std::atomic<SimdLevel>& Cap() {
  static std::atomic<SimdLevel> cap = ParseSimdLevel(EnvironmentCap()).value_or(SimdLevel::kAvx512);
  return cap;
}

}  // namespace

std::optional<SimdLevel> ParseSimdLevel(std::string_view text) {
  const auto found = std::ranges::find(kNames, text);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<SimdLevel>(found - kNames.begin());
}

void CapSimd(SimdLevel level) {
  Cap() = level;
}

SimdLevel ActiveSimdLevel() {
  static const SimdLevel cpu = CpuLevel();
  return std::min(cpu, Cap().load());
}

std::string_view ActiveSimdName() {
  if constexpr (HWY_STATIC_TARGET == HWY_NEON) return "neon";
  return kNames.at(static_cast<std::size_t>(ActiveSimdLevel()));
}

Status ApplySimdEnvironment() {
  const std::string_view text = EnvironmentCap();
  const std::optional<SimdLevel> level = ParseSimdLevel(text);
  if (!level) {
    return Invalid("GALLEY_SIMD is \"" + std::string(text) + "\", which is not an instruction set",
                   "use scalar, sse4, avx2 or avx512, or unset it");
  }
  CapSimd(*level);
  return {};
}

}  // namespace galley
