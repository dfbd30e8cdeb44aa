// Picks the build of a Highway kernel that the active SIMD level calls for.
#pragma once

#include <array>
#include <cstddef>

#include "codecs/simd.h"

namespace galley {

/// `kernels` is in the order of SimdLevel, with null for a level that is not compiled.
template <typename Kernel>
Kernel ChooseKernel(const std::array<Kernel, 4>& kernels) {
  auto level = static_cast<std::size_t>(ActiveSimdLevel());
  while (kernels[level] == nullptr) --level;
  return kernels[level];
}

}  // namespace galley

#define GALLEY_DISPATCH(kernel)                                                                           \
  ChooseKernel<decltype(&HWY_STATIC_DISPATCH(kernel))>({&HWY_STATIC_DISPATCH(kernel),                     \
                                                        HWY_CHOOSE_SSE4(kernel), HWY_CHOOSE_AVX2(kernel), \
                                                        HWY_CHOOSE_AVX3(kernel)})
