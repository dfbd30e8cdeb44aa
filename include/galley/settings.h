// Settings: what people choose in sidecars and galley.toml, and what a step declares that it accepts.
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

enum class Platform : std::uint8_t { kDesktop, kMobile };
enum class Quality : std::uint8_t { kFast, kNormal, kBest };

using TextList = std::vector<std::string>;
using SettingValue = std::variant<bool, std::int64_t, double, std::string, TextList>;

/// Named values, in the order of their names.
struct Settings {
  std::map<std::string, SettingValue, std::less<>> values;

  void Set(std::string_view name, SettingValue value) { values[std::string(name)] = std::move(value); }

  /// The value, if there is one of type `T`: any that a SettingValue holds.
  template <typename T>
  std::optional<T> Get(std::string_view name) const {
    const auto found = values.find(name);
    const T* value = found == values.end() ? nullptr : std::get_if<T>(&found->second);
    return value != nullptr ? std::optional<T>(*value) : std::nullopt;
  }

  friend bool operator==(const Settings&, const Settings&) = default;
};

enum class SettingType : std::uint8_t { kBool, kInteger, kNumber, kText, kTextList };

/// One setting that a step accepts. The pipeline checks values against it before the step sees them.
struct SettingSpec {
  std::string name;
  SettingType type = SettingType::kText;
  std::vector<std::string> choices;  ///< For text, or each item of a list. Empty allows any.
  double min = std::numeric_limits<double>::lowest();
  double max = std::numeric_limits<double>::max();
  bool is_table = false;  ///< It takes any number of keys, each of which the step gets as "<name>.<key>".
};

}  // namespace galley
