// Compiles the block codec's vector code once for each instruction set, in the namespaces `portable`, `avx2`
// and `avx512`. A source defines GALLEY_LANES_BODY as the name of its own file of vector code, and then
// includes this one. The -inl.h files here have no guards and include no ordinary header: a standard function
// that was first seen inside one of these namespaces could be compiled with instructions that the CPU lacks.
//
// The encoders of `codecs` use Highway for this. A game links the block codec, and must not need Highway.

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <limits>
#include <memory>
#include <numeric>
#include <span>

#include "formats/blocks/bc6h_format.h"
#include "formats/blocks/block_shape.h"
#include "formats/blocks/lane_target.h"
#include "formats/blocks/model_constants.h"
#include "formats/blocks/tile.h"

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || FLT_EVAL_METHOD > 0
#error "The block codec needs exact IEEE arithmetic: build galley's formats without fast math."
#endif

#if GALLEY_X86_LANES
// GCC 12 warns of the unset vectors that its own AVX-512 intrinsics start from.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop
#else
#include <immintrin.h>
#endif
#endif

#define GALLEY_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define GALLEY_BEGIN_TARGET(names) \
  GALLEY_PRAGMA(clang attribute push(__attribute__((target(names))), apply_to = function))
#define GALLEY_END_TARGET GALLEY_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
#define GALLEY_BEGIN_TARGET(names) GALLEY_PRAGMA(GCC push_options) GALLEY_PRAGMA(GCC target(names))
#define GALLEY_END_TARGET GALLEY_PRAGMA(GCC pop_options)
#else
#define GALLEY_BEGIN_TARGET(names)
#define GALLEY_END_TARGET
#endif

#if defined(__GNUC__) && !defined(GALLEY_SANITIZED)
#define GALLEY_UNROLL GALLEY_PRAGMA(GCC unroll 16)
#else
#define GALLEY_UNROLL
#endif

#if defined(_MSC_VER)
#define GALLEY_ALWAYS_INLINE __forceinline
#define GALLEY_NEVER_INLINE __declspec(noinline) inline
#define GALLEY_INLINE_LAMBDA
#elif defined(GALLEY_SANITIZED)
// A sanitizer takes minutes to instrument these functions once they are all inlined.
#define GALLEY_ALWAYS_INLINE inline
#define GALLEY_NEVER_INLINE inline
#define GALLEY_INLINE_LAMBDA
#else
#define GALLEY_ALWAYS_INLINE [[gnu::always_inline]] inline
#define GALLEY_NEVER_INLINE [[gnu::noinline]] inline
#define GALLEY_INLINE_LAMBDA __attribute__((always_inline))
#endif

// The order of the includes below matters.
// clang-format off
#define GALLEY_LANES_INLINE inline
namespace galley::portable {
#include "formats/blocks/native_portable-inl.h"
#include "formats/blocks/codec-inl.h"
#include GALLEY_LANES_BODY
}  // namespace galley::portable
#undef GALLEY_LANES_INLINE

#if GALLEY_X86_LANES
#define GALLEY_LANES_INLINE GALLEY_ALWAYS_INLINE
GALLEY_BEGIN_TARGET("avx2,popcnt")
namespace galley::avx2 {
#include "formats/blocks/native_avx2-inl.h"
#include "formats/blocks/codec-inl.h"
#include GALLEY_LANES_BODY
}  // namespace galley::avx2
GALLEY_END_TARGET

GALLEY_BEGIN_TARGET("avx512f,avx512dq,popcnt")
namespace galley::avx512 {
#include "formats/blocks/native_avx512-inl.h"
#include "formats/blocks/codec-inl.h"
#include GALLEY_LANES_BODY
}  // namespace galley::avx512
GALLEY_END_TARGET
#endif
// clang-format on
