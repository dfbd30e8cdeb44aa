// Packs structs into bytes, for what may be rebuilt: products, store records, worker messages, job keys.
// It has no versioning, so whoever changes a packed struct raises the version of its step or database.
//
// A struct takes part by listing its members once, in a function found by argument-dependent lookup:
//
//   void Fields(auto& visit, Is<Part> auto& part) { visit(part.name, part.bounds); }
//
// A struct with no such function is copied as its bytes, and must have no padding.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/byte_io.h"
#include "base/hash.h"

namespace galley {

/// `T` or `const T`.
template <typename Self, typename T>
concept Is = std::same_as<std::remove_const_t<Self>, T>;

class Packer;

template <typename T>
concept HasFields = requires(Packer& packer, const T& value) {
  Fields(packer, value);
};

/// An optional has padding.
template <typename T>
concept PackedAsBytes = Plain<T> && !HasFields<T> && !requires(const T& value) {
  value.has_value();
};

class Packer {
 public:
  Packer() { writer_.Reserve(256); }

  template <typename... Ts>
  void operator()(const Ts&... values) {
    (Put(values), ...);
  }

  ByteWriter& Writer() { return writer_; }

 private:
  void Put(ByteSpan bytes) {
    writer_.WriteVarint(bytes.size());
    writer_.Append(bytes);
  }
  void Put(std::string_view text) { Put(AsBytes(text)); }
  void Put(const std::string& text) { Put(AsBytes(text)); }

  template <typename T>
  void Put(const std::optional<T>& value) {
    Put(value.has_value());
    if (value) Put(*value);
  }

  template <typename T>
  void Put(const std::vector<T>& values) {
    writer_.WriteVarint(values.size());
    if constexpr (PackedAsBytes<T>) {
      writer_.Append(BytesOf(values));
    } else {
      for (const T& value : values) Put(value);
    }
  }

  template <typename T>
  void Put(const T& value) {
    if constexpr (HasFields<T>) {
      Fields(*this, value);
    } else {
      writer_.Write(value);
    }
  }

  ByteWriter writer_;
};

class Unpacker {
 public:
  explicit Unpacker(ByteSpan bytes) : reader_(bytes) {}

  template <typename... Ts>
  void operator()(Ts&... values) {
    (Get(values), ...);
  }

  ByteReader& Reader() { return reader_; }

 private:
  void Get(bool& value) { value = reader_.Read<std::uint8_t>() != 0; }
  void Get(ByteSpan& bytes) { bytes = reader_.Take(reader_.ReadVarint()); }
  void Get(std::string& text) { text = AsText(reader_.Take(reader_.ReadVarint())); }

  template <typename T>
  void Get(std::optional<T>& value) {
    value.reset();
    if (reader_.Read<std::uint8_t>() != 0) Get(value.emplace());
  }

  template <typename T>
  void Get(std::vector<T>& values) {
    // Every item takes at least a byte, which bounds what a damaged count can allocate.
    const std::uint64_t count = reader_.ReadVarint();
    values.clear();
    if (count > reader_.Remaining()) return reader_.Fail();
    if constexpr (PackedAsBytes<T>) {
      const ByteSpan bytes = reader_.Take(count * sizeof(T));
      values.resize(bytes.size() / sizeof(T));
      if (!bytes.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    } else {
      for (std::uint64_t i = 0; i < count && !reader_.Failed(); ++i) Get(values.emplace_back());
    }
  }

  template <typename T>
  void Get(T& value) {
    if constexpr (HasFields<T>) {
      Fields(*this, value);
    } else {
      value = reader_.Read<T>();
    }
  }

  ByteReader reader_;
};

template <typename... Ts>
Bytes Pack(const Ts&... values) {
  Packer packer;
  packer(values...);
  return packer.Writer().Take();
}

/// Nothing unless `bytes` hold exactly one `T`. Enums and indices within it are the caller's to check.
template <typename T>
std::optional<T> Unpack(ByteSpan bytes) {
  Unpacker unpacker(bytes);
  T value{};
  unpacker(value);
  if (unpacker.Reader().Failed() || unpacker.Reader().Remaining() != 0) return std::nullopt;
  return value;
}

template <typename... Ts>
Hash HashOfPacked(const Ts&... values) {
  return Hash::Of(Pack(values...));
}

}  // namespace galley
