#pragma once

#include "pipeline/config/setting_entry.h"
#include "steps/toml_file.h"

namespace galley {

/// Every key of `table` but `except`. A table named for a platform holds settings for it alone. The keys of
/// any other table are named "table.key".
Result<std::vector<SettingEntry>> SettingsIn(const toml::table& table, std::string_view except = {});

}  // namespace galley
