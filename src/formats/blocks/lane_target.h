// The instruction sets that the block codec is compiled for. All of them give the same bytes.
#pragma once

#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#define GALLEY_X86_LANES 1
#else
#define GALLEY_X86_LANES 0
#endif

namespace galley {

enum class LaneTarget : std::uint8_t { kPortable, kAvx2, kAvx512 };

/// Returns the fastest target that this CPU runs.
LaneTarget BestLaneTarget();

}  // namespace galley

/// Names the build of `function` for `target`, after each_target.h has compiled it.
#if GALLEY_X86_LANES
#define GALLEY_FOR_TARGET(target, function)            \
  ((target) == LaneTarget::kAvx512 ? &avx512::function \
   : (target) == LaneTarget::kAvx2 ? &avx2::function   \
                                   : &portable::function)
#else
#define GALLEY_FOR_TARGET(target, function) (static_cast<void>(target), &portable::function)
#endif
