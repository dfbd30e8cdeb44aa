// Reads a cooked `.asset` file, or an actor's properties, in place. Either is a tree of tables, arrays and
// values. docs/configs.md has the byte layout.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

enum class ConfigType : std::uint8_t { kAbsent, kBool, kInteger, kNumber, kText, kReference, kArray, kTable };

/// One value of a cooked `.asset` file or of an actor's properties. It points into the cooked bytes, which
/// must outlive it. It is safe on any thread, and never allocates.
///
/// Asking for an item that is not there gives an absent value, so look-ups can be chained:
/// `root["enemies"][2]["speed"].Number().value_or(1)`.
class ConfigValue {
 public:
  ConfigValue() = default;  ///< Makes an absent value.

  ConfigType Type() const;
  explicit operator bool() const { return Type() != ConfigType::kAbsent; }

  /// Each of these returns nothing if the value is of another type.
  std::optional<bool> Bool() const;
  std::optional<std::int64_t> Integer() const;
  std::optional<double> Number() const;  ///< Also converts an integer.
  std::optional<std::string_view> Text() const;

  /// If the value refers to an asset, returns the slot to pass to `AssetHandle::Dependency`.
  std::optional<std::uint32_t> ReferenceSlot() const;

  /// Returns the number of items in an array or a table, and zero for any other value.
  std::uint32_t Count() const;

  /// Returns an item of an array or a table. The items of a table are sorted by key.
  ConfigValue operator[](std::uint32_t index) const;

  /// Finds an item of a table by binary search.
  ConfigValue operator[](std::string_view key) const;

  /// Returns the key that this value has in its table. It is empty if the value is not in a table.
  std::string_view Key() const;

 private:
  friend class ConfigView;
  ConfigValue(ByteSpan bytes, std::uint32_t node) : bytes_(bytes), node_(node) {}

  ByteSpan bytes_;
  std::uint32_t node_ = 0;
};

/// A view does not own its bytes, which must outlive it and its values. It is safe on any thread.
class ConfigView {
 public:
  static constexpr std::string_view kKind = "config";

  /// Checks every value, and fails if the bytes are damaged. Only a failure allocates.
  static Result<ConfigView> Open(ByteSpan bytes);

  ConfigValue Root() const { return {bytes_, 0}; }

 private:
  explicit ConfigView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
