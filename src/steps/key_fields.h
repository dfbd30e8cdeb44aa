// Declares each key of a TOML file of ours once, as galley/setting_fields.h does for settings. It adds what a
// file has and settings do not: lists of numbers, tables within tables, and errors that carry a line.
//
// steps/toml_keys.h reads such a struct from a file, and `KeysOf` describes it for the schemas and the
// manual. This header does not include the TOML library, so that the structs can be used anywhere.
#pragma once

#include <functional>

#include "galley/setting_fields.h"

namespace galley {

/// Marks a key that the file must have. The struct's `Check` reports its absence, in words that suit it.
inline constexpr Unset kRequired{"required"};

/// Describes one key of a file.
struct KeySpec {
  enum class Shape : std::uint8_t { kValue, kNumbers, kTable, kTables, kCustom };

  SettingSpec value;  ///< The key's name, help and default, and for kValue and kNumbers what it accepts.
  Shape shape = Shape::kValue;
  std::size_t count = 0;  ///< How many numbers a kNumbers has.

  /// JSON Schema keywords, as the text of an object. They are the whole schema of a kCustom, and are added to
  /// that of any other shape.
  std::string schema;
  std::vector<KeySpec> keys;  ///< The keys of a kTable, or of each table of a kTables.
};

struct TomlTable;

/// Answers the declarations of a struct of keys while it is constructed.
class KeyReader : public SettingReader {
 public:
  /// Calls `read` with a reader for the table of that name, or for each table in the array of that name.
  virtual void ReadTables(const SettingDeclaration& key, KeySpec::Shape shape,
                          const std::function<void(KeyReader&)>& read) = 0;

  /// Overwrites `numbers` with the key's, if the table has the key.
  virtual void ReadNumbers(const SettingDeclaration& key, std::span<float> numbers) = 0;

  /// Declares a key that the struct reads from the table itself.
  virtual void DeclareCustom(const SettingDeclaration& key) = 0;

  /// Adds JSON Schema keywords to the key that was declared last.
  virtual void AddSchema(std::string_view /*keywords*/) {}

  /// Fails the whole file at the line of `key`, or of the table if it lacks that key. The first failure
  /// counts.
  virtual void Refuse(std::string_view /*key*/, const std::string& /*message*/, const std::string& /*help*/) {
  }

  virtual bool Has(std::string_view /*key*/) const { return false; }
  virtual std::uint32_t Line() const { return 0; }

  /// Returns the table that is being read, or null if the struct is only being described.
  virtual const TomlTable* Source() const { return nullptr; }
};

/// Constructs `Keys` from a reader. If the struct has a member function `void Check()`, that is called next,
/// and may call `Has` and `Refuse`.
template <typename Keys>
Keys ConstructKeys(KeyReader* reader) {
  Keys keys{typename Keys::Base(reader)};
  if constexpr (requires { keys.Check(); }) {
    if (reader != nullptr) keys.Check();
  }
  return keys;
}

/// The base of a struct of keys. Call its functions only in the initializers of that struct's members, and in
/// its `Check`.
class KeyFields : public SettingFields {
 public:
  using Base = KeyFields;

  KeyFields() = default;
  explicit KeyFields(KeyReader* reader) : SettingFields(reader), key_reader_(reader) {}

  /// The base holds no value, so it makes no difference to a comparison of two structs.
  friend bool operator==(const KeyFields& /*a*/, const KeyFields& /*b*/) { return true; }

 protected:
  /// Declares text for which the schema gives a regular expression. The struct's `Check` must enforce it.
  std::optional<std::string> TextLike(std::string_view name, Unset unset, std::string_view pattern,
                                      std::string_view help) const;

  /// Declares a list of strings, none of which may be empty. One string is a list of one.
  TextList List(std::string_view name, Unset unset, std::string_view help) const {
    return Find<TextList>({name, SettingType::kTextList, help, {}, unset.meaning}).value_or(TextList());
  }

  template <std::size_t Count>
  std::array<float, Count> Numbers(std::string_view name, std::array<float, Count> fallback, Range range,
                                   std::string_view help) const {
    if (key_reader_ != nullptr)
      key_reader_->ReadNumbers({name, SettingType::kNumber, help, {}, {}, range}, fallback);
    return fallback;
  }

  /// Declares a table. If the file lacks it, the member holds its defaults.
  template <typename Keys>
  Keys Section(std::string_view name, std::string_view help) const {
    std::vector<Keys> tables = Read<Keys>(name, KeySpec::Shape::kTable, help);
    return tables.empty() ? Keys() : std::move(tables.front());
  }

  /// Declares a table that the file may lack.
  template <typename Keys>
  std::optional<Keys> OptionalSection(std::string_view name, std::string_view help) const {
    std::vector<Keys> tables = Read<Keys>(name, KeySpec::Shape::kTable, help);
    return Has(name) && !tables.empty() ? std::optional(std::move(tables.front())) : std::nullopt;
  }

  /// Declares an array of tables, each of which starts with a line such as `[[name]]`.
  template <typename Keys>
  std::vector<Keys> Sections(std::string_view name, std::string_view help) const {
    return Read<Keys>(name, KeySpec::Shape::kTables, help);
  }

  /// Includes all the keys of another struct in this same table.
  template <typename Keys>
  Keys Group() const {
    return ConstructKeys<Keys>(key_reader_);
  }

  void Refuse(std::string_view key, const std::string& message, const std::string& help = {}) const {
    if (key_reader_ != nullptr) key_reader_->Refuse(key, message, help);
  }
  bool Has(std::string_view key) const { return key_reader_ != nullptr && key_reader_->Has(key); }

  /// Returns the line on which the table starts.
  std::uint32_t Line() const { return key_reader_ != nullptr ? key_reader_->Line() : 0; }

  KeyReader* Reader() const { return key_reader_; }

 private:
  template <typename Keys>
  std::vector<Keys> Read(std::string_view name, KeySpec::Shape shape, std::string_view help) const {
    std::vector<Keys> tables;
    if (key_reader_ == nullptr) return tables;
    key_reader_->ReadTables({.name = name, .help = help}, shape,
                            [&](KeyReader& inner) { tables.push_back(ConstructKeys<Keys>(&inner)); });
    return tables;
  }

  KeyReader* key_reader_ = nullptr;  ///< It is valid only while the struct is being constructed and checked.
};

/// Returns a description of each key that `construct` declares to the reader that it is given.
std::vector<KeySpec> DescribeKeys(const std::function<void(KeyReader&)>& construct);

template <typename Keys>
std::vector<KeySpec> KeysOf() {
  return DescribeKeys([](KeyReader& reader) { ConstructKeys<Keys>(&reader); });
}

}  // namespace galley
