// What a target asks of a reader besides not crashing.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>

#include "galley/bytes.h"

namespace galley::fuzz {

/// A game would allocate whatever a sound asset says, but a fuzzer would then do little else.
inline constexpr std::uint64_t kMostToAllocate = 1U << 20U;

inline void Require(bool holds, const char* promise) {
  if (holds) return;
  (void)std::fprintf(stderr, "broken: %s\n", promise);
  std::abort();
}

/// A game uses such an index with no check of its own.
inline void RequireBelow(std::optional<std::uint64_t> index, std::uint64_t count) {
  Require(!index || *index < count, "an index is below its count");
}

inline void RequireRun(std::uint64_t first, std::uint64_t length, std::uint64_t count) {
  Require(first + length <= count, "a run ends within its table");
}

/// A sanitizer notices if either end is outside the input.
inline void Touch(ByteSpan bytes) {
  if (bytes.empty()) return;
  [[maybe_unused]] const volatile std::uint8_t ends = bytes.front() ^ bytes.back();
}

inline void Touch(std::string_view text) {
  Touch(AsBytes(text));
}

}  // namespace galley::fuzz
