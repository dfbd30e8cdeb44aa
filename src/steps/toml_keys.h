// Reads a struct of keys, as steps/key_fields.h declares them, from a TOML table.
#pragma once

#include "base/try.h"
#include "steps/key_fields.h"
#include "steps/toml_file.h"

namespace galley {

/// The schema of a UUID, as a regular expression.
inline constexpr std::string_view kUuidPattern = "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$";

/// Lets steps/key_fields.h point to a table without including the TOML library.
struct TomlTable {
  const toml::table& table;
};

/// The base of a struct that has keys whose values it reads for itself.
class TomlFields : public KeyFields {
 public:
  using Base = TomlFields;
  using KeyFields::KeyFields;

 protected:
  /// Declares a key, and returns its value, or null if the table lacks it. `schema` is its JSON Schema.
  const toml::node* Node(std::string_view name, Unset unset, std::string_view schema,
                         std::string_view help) const;

  /// Does the same for a key that must be a table. A missing one is returned as an empty table.
  const toml::table* FreeTable(std::string_view name, std::string_view schema, std::string_view help) const;

  /// Declares the key `version`, which ParseToml has already checked.
  std::int64_t Version(std::int64_t newest) const {
    return Integer<std::int64_t>("version", 1, {1, static_cast<double>(newest)},
                                 "The version of the file's format.");
  }
};

/// Passes a reader of `table` to `construct`. Fails on the first value that does not fit its declaration, and
/// on a key that was not declared and is not among `other_keys`. To list the declared keys, it may call
/// `construct` again, with a reader that has no source.
Status ReadKeysWith(const toml::table& table, const std::function<void(KeyReader&)>& construct,
                    std::span<const std::string> other_keys = {});

template <typename Keys>
Result<Keys> ReadKeys(const toml::table& table, std::span<const std::string> other_keys = {}) {
  Keys keys;
  const auto construct = [&](KeyReader& reader) {
    Keys constructed = ConstructKeys<Keys>(&reader);
    if (reader.Source() != nullptr) keys = std::move(constructed);
  };
  GALLEY_TRY(ReadKeysWith(table, construct, other_keys));
  return keys;
}

/// Returns the value of a node, unless it is of a type that no setting has.
std::optional<SettingValue> SettingValueOf(const toml::node& node);

/// Returns the value of a node in the type that `spec` declares, or an error with the node's line.
Result<SettingValue> AcceptNode(const SettingSpec& spec, const toml::node& node);

}  // namespace galley
