// Which instruction set the kernels use. Every level gives the same bytes, so a cap only costs time.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "galley/result.h"

namespace galley {

/// The x86 levels. Any other CPU has one set of kernels, which counts as `kScalar`.
enum class SimdLevel : std::uint8_t { kScalar, kSse4, kAvx2, kAvx512 };

/// Reads the spellings of `GALLEY_SIMD`: scalar, sse4, avx2, avx512.
std::optional<SimdLevel> ParseSimdLevel(std::string_view text);

/// Replaces the cap, which starts as `GALLEY_SIMD` says. Any thread, at any time.
void CapSimd(SimdLevel level);

/// The best level that both the CPU and the cap allow.
SimdLevel ActiveSimdLevel();
std::string_view ActiveSimdName();

/// Sets the cap from `GALLEY_SIMD` again. A program calls it to report an unknown value, which is otherwise
/// ignored.
Status ApplySimdEnvironment();

}  // namespace galley
