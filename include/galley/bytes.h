// Buffers of bytes, and amounts of memory or disk.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace galley {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

/// Views text as bytes, without copying it.
inline ByteSpan AsBytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// Views bytes as text, without copying or checking them.
inline std::string_view AsText(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// An amount of memory or disk.
struct ByteSize {
  std::uint64_t bytes = 0;

  constexpr ByteSize& operator+=(ByteSize other) {
    bytes += other.bytes;
    return *this;
  }
  constexpr ByteSize& operator-=(ByteSize other) {
    bytes -= other.bytes;
    return *this;
  }
  friend constexpr ByteSize operator+(ByteSize a, ByteSize b) { return a += b; }
  friend constexpr auto operator<=>(ByteSize, ByteSize) = default;
};

constexpr ByteSize Mebibytes(std::uint64_t count) {
  return {count << 20U};
}

}  // namespace galley
