// A cooked `.asset`, or an actor's properties: a tree that is read in place. docs/configs.md has the byte
// layout.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

enum class ConfigType : std::uint8_t { kAbsent, kBool, kInteger, kNumber, kText, kReference, kArray, kTable };

/// Lasts as long as the bytes. Any thread; nothing allocates. Asking for what is not there gives an absent
/// value, so look-ups can be chained: `root["enemies"][2]["speed"].Number().value_or(1)`.
class ConfigValue {
 public:
  ConfigValue() = default;

  ConfigType Type() const;
  explicit operator bool() const { return Type() != ConfigType::kAbsent; }

  std::optional<bool> Bool() const;
  std::optional<std::int64_t> Integer() const;
  std::optional<double> Number() const;  ///< Of an integer too.
  std::optional<std::string_view> Text() const;

  /// For `AssetHandle::Dependency`.
  std::optional<std::uint32_t> ReferenceSlot() const;

  /// The items of an array, or of a table in order of key.
  std::uint32_t Count() const;
  ConfigValue operator[](std::uint32_t index) const;
  ConfigValue operator[](std::string_view key) const;

  /// Its own, in its table.
  std::string_view Key() const;

 private:
  friend class ConfigView;
  ConfigValue(ByteSpan bytes, std::uint32_t node) : bytes_(bytes), node_(node) {}

  ByteSpan bytes_;
  std::uint32_t node_ = 0;
};

/// The bytes must outlive the view.
class ConfigView {
 public:
  static constexpr std::string_view kKind = "config";

  static Result<ConfigView> Open(ByteSpan bytes);

  ConfigValue Root() const { return {bytes_, 0}; }

 private:
  explicit ConfigView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
