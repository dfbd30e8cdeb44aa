// Little-endian writers and readers, for every format that galley defines.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "galley/bytes.h"

namespace galley {

static_assert(std::endian::native == std::endian::little, "values are copied to and from files as they are");

/// A type that is written as its bytes. A struct must have no padding: pin its size with a static_assert.
template <typename T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

template <Plain T>
ByteSpan BytesOf(std::span<const T> values) {
  return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes()};
}

template <Plain T>
ByteSpan BytesOf(const std::vector<T>& values) {
  return BytesOf(std::span<const T>(values));
}

/// Whether `size` bytes at `offset` lie within `total`. Cannot overflow.
constexpr bool InBounds(std::uint64_t offset, std::uint64_t size, std::uint64_t total) {
  return offset <= total && size <= total - offset;
}

/// The value at any alignment. The caller has checked the bounds.
template <Plain T>
T LoadAt(ByteSpan bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof(T));
  return value;
}

/// Copies rows of `row_size` bytes, until `from` ends. Each pitch is the distance between the starts of two
/// rows.
inline void CopyRows(ByteSpan from, std::size_t from_pitch, std::size_t row_size, std::span<std::uint8_t> to,
                     std::size_t to_pitch) {
  for (std::size_t row = 0; row * std::max(from_pitch, row_size) < from.size(); ++row)
    std::ranges::copy(from.subspan(row * from_pitch, row_size), to.subspan(row * to_pitch, row_size).begin());
}

class ByteWriter {
 public:
  void Reserve(std::size_t size) { bytes_.reserve(size); }

  void Append(ByteSpan data) {
    if (data.empty()) return;
    const std::size_t at = bytes_.size();
    bytes_.resize(at + data.size());
    std::memcpy(bytes_.data() + at, data.data(), data.size());
  }

  template <Plain T>
  void Write(const T& value) {
    Append(BytesOf(std::span<const T>(&value, 1)));
  }

  /// Seven bits a byte, lowest first.
  void WriteVarint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) bytes_.push_back(static_cast<std::uint8_t>(value | 0x80U));
    bytes_.push_back(static_cast<std::uint8_t>(value));
  }

  /// Replaces bytes already written, such as a header whose offsets are now known.
  template <Plain T>
  void Overwrite(std::size_t offset, const T& value) {
    std::memcpy(bytes_.data() + offset, &value, sizeof(T));
  }

  /// Pads with zeros.
  void AlignTo(std::size_t alignment) {
    bytes_.resize((bytes_.size() + alignment - 1) / alignment * alignment);
  }

  std::size_t Size() const { return bytes_.size(); }
  ByteSpan View() const { return bytes_; }
  Bytes Take() { return std::move(bytes_); }

 private:
  Bytes bytes_;
};

/// Reading past the end gives zeros and empty spans and sets Failed, so one check after many reads is enough.
class ByteReader {
 public:
  explicit ByteReader(ByteSpan bytes) : rest_(bytes) {}

  ByteSpan Take(std::uint64_t size) {
    if (size > rest_.size()) {
      Fail();
      return {};
    }
    const ByteSpan taken = rest_.first(static_cast<std::size_t>(size));
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  template <Plain T>
  T Read() {
    const ByteSpan taken = Take(sizeof(T));
    return taken.empty() ? T{} : LoadAt<T>(taken, 0);
  }

  /// In place. The caller has seen to their alignment.
  template <Plain T>
  std::span<const T> TakeTable(std::uint32_t count) {
    const ByteSpan bytes = Take(std::uint64_t{count} * sizeof(T));
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  std::uint64_t ReadVarint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = Read<std::uint8_t>();
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    Fail();
    return 0;
  }

  void Fail() {
    failed_ = true;
    rest_ = {};
  }
  bool Failed() const { return failed_; }
  std::size_t Remaining() const { return rest_.size(); }

 private:
  ByteSpan rest_;
  bool failed_ = false;
};

}  // namespace galley
