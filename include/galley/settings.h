// Settings are the values that people choose in galley.toml and in sidecars. This header has the values, and
// the description of a setting that an importer or cooker accepts. galley/setting_fields.h is the usual way
// to declare settings and to read them.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace galley {

/// The two built-in platforms. Each platform that a project defines has one of them as its base.
enum class Platform : std::uint8_t { kDesktop, kMobile };

/// How much time encoders and bakes spend on a better result.
enum class Quality : std::uint8_t { kFast, kNormal, kBest };

using TextList = std::vector<std::string>;
using SettingValue = std::variant<bool, std::int64_t, double, std::string, TextList>;

/// A set of named values, sorted by name.
struct Settings {
  std::map<std::string, SettingValue, std::less<>> values;

  void Set(std::string_view name, SettingValue value) { values[std::string(name)] = std::move(value); }

  /// Returns the named value if it is set and has the type `T`, which must be one of SettingValue's types.
  template <typename T>
  std::optional<T> Get(std::string_view name) const {
    const auto found = values.find(name);
    const T* value = found == values.end() ? nullptr : std::get_if<T>(&found->second);
    return value != nullptr ? std::optional<T>(*value) : std::nullopt;
  }

  friend bool operator==(const Settings&, const Settings&) = default;
};

enum class SettingType : std::uint8_t {
  kBool,
  kInteger,
  kNumber,  ///< A `double`. People may write a whole number, which is converted.
  kText,
  kTextList,  ///< People may write one string, which becomes a list of one.
  kScalar,    ///< A flag, a whole number, a real number or text, which keeps the type that it was written in.
};

/// Describes one setting that an importer or cooker accepts. The pipeline checks each value against it before
/// the step sees the value, and `galley schema` and `galley info` show it.
struct SettingSpec {
  std::string name;
  SettingType type = SettingType::kText;
  std::vector<std::string> choices;  ///< The allowed values of text, or of a list's items. Empty allows any.
  double min = std::numeric_limits<double>::lowest();
  double max = std::numeric_limits<double>::max();

  /// True if the setting is a table with any keys. The step gets each of them under the name "<name>.<key>".
  bool is_table = false;

  std::string help;                           ///< Says what the setting does, in a sentence or two.
  std::optional<SettingValue> default_value;  ///< The value that applies when nobody has chosen one.
  std::string default_text;                   ///< Says what happens then, if no single value applies.

  /// True if all the assets of one source must agree on the value, so that no rule may set it for a
  /// sub-asset.
  bool is_for_whole_source = false;
};

}  // namespace galley
