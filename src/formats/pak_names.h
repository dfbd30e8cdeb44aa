// The names of paks and patches on disk.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "formats/pak_layout.h"

namespace galley {

/// "main.pak", then "main.1.pak" and so on.
inline std::string PakFileName(std::string_view group, std::uint32_t part) {
  return std::string(group) + (part == 0 ? "" : '.' + std::to_string(part)) + std::string(kPakSuffix);
}

/// The patch for `group` in the update whose patch for main is `main_patch`: "update.pak" and "dlc" give
/// "update.dlc.pak". `main_patch` may be a whole path.
inline std::string PatchFileName(std::string_view main_patch, std::string_view group) {
  if (group == kMainGroup) return std::string(main_patch);
  if (main_patch.ends_with(kPakSuffix)) main_patch.remove_suffix(kPakSuffix.size());
  return std::string(main_patch) + '.' + std::string(group) + std::string(kPakSuffix);
}

/// Whether galley.toml allows a group to have this name. Such a name is safe as part of a file's name.
inline bool IsValidGroupName(std::string_view name) {
  return !name.empty() && name.size() <= sizeof(PakGroupName) &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string_view::npos;
}

/// The names that end in .pak, sorted. `listing` has Count() and Name().
std::vector<std::string> PakNames(const auto& listing) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < listing.Count(); ++i) {
    const std::string_view name = listing.Name(i);
    if (name.ends_with(kPakSuffix) && !name.starts_with('.')) names.emplace_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace galley
