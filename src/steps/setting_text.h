// The spellings of settings, platforms and qualities that people read and type.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "galley/settings.h"

namespace galley {

std::string_view ToString(Platform platform);
std::string_view ToString(Quality quality);
std::optional<Platform> ParsePlatform(std::string_view text);
std::optional<Quality> ParseQuality(std::string_view text);

/// As a TOML value.
std::string ToString(const SettingValue& value);

/// `text` as a TOML basic string, quotes included.
std::string Quoted(std::string_view text);

}  // namespace galley
