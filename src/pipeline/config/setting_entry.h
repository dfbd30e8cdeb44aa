#pragma once

#include <string>
#include <vector>

#include "steps/packing.h"

namespace galley {

/// A setting as someone wrote it in galley.toml or a sidecar.
struct SettingEntry {
  /// The name has those of the tables that it stands in before it, with dots between. So a setting for one
  /// platform is called something like "mobile.max_size". `ProjectConfig::SplitOffPlatform` tells such names
  /// from those of a table setting, such as "defines.FOG".
  std::string name;
  SettingValue value;
  std::uint32_t line = 0;
};

void Fields(auto& visit, Is<SettingEntry> auto& entry) {
  visit(entry.name, entry.value, entry.line);
}

/// One of the tables that start with [[rules]].
struct WrittenRule {
  std::vector<std::string> patterns;
  std::vector<SettingEntry> settings;
  std::uint32_t line = 0;  ///< The line of its key `match`.
};

void Fields(auto& visit, Is<WrittenRule> auto& rule) {
  visit(rule.patterns, rule.settings, rule.line);
}

}  // namespace galley
