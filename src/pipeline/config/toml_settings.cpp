#include "pipeline/config/toml_settings.h"

#include <fmt/core.h>

#include "pipeline/config/glob.h"

namespace galley {
namespace {

Status AppendSetting(std::string name, const toml::node& node, std::vector<SettingEntry>& entries) {
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, inner] : *table)
      GALLEY_TRY(AppendSetting(fmt::format("{}.{}", name, key.str()), inner, entries));
    return {};
  }
  std::optional<SettingValue> value = SettingValueOf(node);
  if (!value)
    return ErrorAt(node,
                   fmt::format("{} must be a string, a number, true, false, or a list of strings", name));
  entries.push_back({std::move(name), *std::move(value), node.source().begin.line});
  return {};
}

Result<WrittenRule> ReadRule(const toml::table& table, std::string_view example) {
  WrittenRule rule;
  GALLEY_ASSIGN(rule.patterns, TextsAt(table, "match"));
  if (rule.patterns.empty())
    return ErrorAt(table, "this rule matches nothing",
                   fmt::format(R"(add a line such as match = "{}")", example));
  rule.line = table.get("match")->source().begin.line;
  for (const std::string& pattern : rule.patterns) {
    if (const Status plain = CheckGlob(pattern); !plain)
      return ErrorAt(*table.get("match"), plain.GetError().message, plain.GetError().help);
  }
  for (const auto& [key, node] : table) {
    if (key.str() != "match") GALLEY_TRY(AppendSetting(std::string(key.str()), node, rule.settings));
  }
  return rule;
}

}  // namespace

Result<std::vector<SettingEntry>> SettingsIn(const toml::table& table) {
  std::vector<SettingEntry> entries;
  for (const auto& [key, node] : table) GALLEY_TRY(AppendSetting(std::string(key.str()), node, entries));
  return entries;
}

Result<std::vector<WrittenRule>> RulesIn(const toml::node* rules, std::string_view example) {
  std::vector<WrittenRule> written;
  if (rules == nullptr) return written;
  if (!rules->is_array_of_tables())
    return ErrorAt(*rules, "each rule must start with a line that says [[rules]]");
  for (const toml::node& node : *rules->as_array()) {
    GALLEY_ASSIGN(written.emplace_back(), ReadRule(*node.as_table(), example));
  }
  return written;
}

}  // namespace galley
