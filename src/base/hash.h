// Content hashes: XXH3-128. It guards against accidents, not forgery.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "galley/bytes.h"

namespace galley {

/// In xxHash's canonical byte order, so that the text form is what `xxh128sum` prints.
struct Hash {
  std::array<std::uint8_t, 16> bytes{};

  static Hash Of(ByteSpan data);
  static Hash Of(std::string_view text) { return Of(AsBytes(text)); }

  /// Reads exactly what ToString writes: 32 lower-case hex digits.
  static std::optional<Hash> Parse(std::string_view text);
  std::string ToString() const;

  /// Half of the hash, for tables and fingerprints.
  std::uint64_t Short() const {
    std::uint64_t half = 0;
    std::memcpy(&half, bytes.data(), sizeof(half));
    return half;
  }
  bool IsZero() const { return *this == Hash{}; }

  friend auto operator<=>(const Hash&, const Hash&) = default;
};

}  // namespace galley

template <>
struct std::hash<galley::Hash> {
  std::size_t operator()(const galley::Hash& value) const noexcept {
    return static_cast<std::size_t>(value.Short());
  }
};
