#include "formats/blocks/lane_target.h"

#if GALLEY_X86_LANES && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace galley {
namespace {

LaneTarget AskCpu() {
#if GALLEY_X86_LANES && defined(_MSC_VER)
  // The CPU must have the instructions, and the system must save their registers.
  int features[4];
  __cpuid(features, 1);
  const bool has_saved_state = (features[2] >> 27 & 1) != 0;
  const unsigned long long saved = has_saved_state ? _xgetbv(0) : 0;
  __cpuidex(features, 7, 0);
  if ((saved & 0xe6) == 0xe6 && (features[1] >> 16 & 3) == 3) return LaneTarget::kAvx512;
  if ((saved & 6) == 6 && (features[1] >> 5 & 1) != 0) return LaneTarget::kAvx2;
#elif GALLEY_X86_LANES
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) return LaneTarget::kAvx512;
  if (__builtin_cpu_supports("avx2")) return LaneTarget::kAvx2;
#endif
  return LaneTarget::kPortable;
}

}  // namespace

LaneTarget BestLaneTarget() {
  static const LaneTarget best = AskCpu();
  return best;
}

}  // namespace galley
