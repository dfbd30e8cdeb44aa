#include "pipeline/config/toml_settings.h"

#include <fmt/core.h>

#include "base/try.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

Result<SettingValue> ValueOf(std::string_view name, const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return SettingValue(flag->get());
  if (const auto* integer = node.as_integer()) return SettingValue(integer->get());
  if (const auto* number = node.as_floating_point()) return SettingValue(number->get());
  if (const auto* text = node.as_string()) return SettingValue(text->get());
  if (const auto* array = node.as_array();
      array && (array->empty() || array->is_homogeneous<std::string>())) {
    TextList list;
    for (const toml::node& item : *array) list.push_back(item.as_string()->get());
    return SettingValue(std::move(list));
  }
  return ErrorAt(node, fmt::format("{} must be a string, a number, true, false, or a list of strings", name));
}

/// Each key within a table is a setting of its own, as "table.key".
Status AppendSetting(std::string name, const toml::node& node, std::optional<Platform> platform,
                     std::vector<SettingEntry>& entries) {
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, inner] : *table)
      GALLEY_TRY(AppendSetting(fmt::format("{}.{}", name, key.str()), inner, platform, entries));
    return {};
  }
  GALLEY_ASSIGN(SettingValue value, ValueOf(name, node));
  entries.push_back({std::move(name), std::move(value), platform, node.source().begin.line});
  return {};
}

Status AppendSettings(const toml::table& table, std::string_view except, std::optional<Platform> platform,
                      std::vector<SettingEntry>& entries) {
  for (const auto& [key, node] : table) {
    if (!except.empty() && key.str() == except) continue;
    if (!platform && node.is_table() && ParsePlatform(key.str())) {
      GALLEY_TRY(AppendSettings(*node.as_table(), {}, ParsePlatform(key.str()), entries));
      continue;
    }
    GALLEY_TRY(AppendSetting(std::string(key.str()), node, platform, entries));
  }
  return {};
}

}  // namespace

Result<std::vector<SettingEntry>> SettingsIn(const toml::table& table, std::string_view except) {
  std::vector<SettingEntry> entries;
  GALLEY_TRY(AppendSettings(table, except, std::nullopt, entries));
  return entries;
}

}  // namespace galley
