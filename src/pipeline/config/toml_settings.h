// Reads the settings and rules that galley.toml and sidecars have in common.
#pragma once

#include "pipeline/config/setting_entry.h"
#include "steps/toml_keys.h"

namespace galley {

/// The JSON Schemas of the keys `settings` and `rules`. The schema of each file defines what they refer to.
inline constexpr std::string_view kSettingsSchema = R"({"$ref": "#/definitions/settings_by_platform"})";
inline constexpr std::string_view kRulesSchema =
    R"({"type": "array", "items": {"$ref": "#/definitions/rule"}})";

/// Returns every value in `table` and in the tables within it.
Result<std::vector<SettingEntry>> SettingsIn(const toml::table& table);

/// `rules` may be null. `example` is a pattern to suggest for a rule that has none.
Result<std::vector<WrittenRule>> RulesIn(const toml::node* rules, std::string_view example);

}  // namespace galley
