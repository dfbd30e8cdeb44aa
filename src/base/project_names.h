// The names of galley's own files and folders within a project.
#pragma once

#include <string_view>

namespace galley {

inline constexpr std::string_view kConfigFile = "galley.toml";
inline constexpr std::string_view kStateFolder = ".galley";
inline constexpr std::string_view kOutputFolder = "GameData";

inline constexpr std::string_view kSidecarSuffix = ".meta";

/// The suffix of a source's sidecar when another tool, such as Unity, has already taken `<source>.meta`.
inline constexpr std::string_view kSpareSidecarSuffix = ".galley";

/// Returns the sidecar suffix that `name` ends with, as it is spelled there. Empty if `name` is no sidecar's.
constexpr std::string_view SidecarSuffixOf(std::string_view name) {
  if (name.ends_with(kSpareSidecarSuffix)) return kSpareSidecarSuffix;
  if (name.size() < kSidecarSuffix.size()) return {};
  const std::string_view end = name.substr(name.size() - kSidecarSuffix.size());
  constexpr std::string_view kInCapitals = ".META";
  for (std::size_t i = 0; i < end.size(); ++i) {
    if (end[i] != kSidecarSuffix[i] && end[i] != kInCapitals[i]) return {};
  }
  return end;
}

}  // namespace galley
