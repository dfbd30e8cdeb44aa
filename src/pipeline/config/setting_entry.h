#pragma once

#include <optional>
#include <span>
#include <string>

#include "steps/packing.h"

namespace galley {

/// A setting as someone wrote it in galley.toml or a sidecar.
struct SettingEntry {
  std::string name;
  SettingValue value;
  std::optional<Platform> platform;  ///< Nothing means every platform.
  std::uint32_t line = 0;
};

void Fields(auto& visit, Is<SettingEntry> auto& entry) {
  visit(entry.name, entry.value, entry.platform, entry.line);
}

/// Sets what `entries` say for `platform`. One written for that platform wins over one for all.
inline void ApplyEntries(std::span<const SettingEntry> entries, Platform platform, Settings& settings) {
  for (const std::optional<Platform> scope : {std::optional<Platform>(), std::optional(platform)}) {
    for (const SettingEntry& entry : entries) {
      if (entry.platform == scope) settings.Set(entry.name, entry.value);
    }
  }
}

}  // namespace galley
