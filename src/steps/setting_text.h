// The spellings of settings, platforms and qualities that people read and type.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "galley/settings.h"
#include "steps/platform_name.h"

namespace galley {

inline constexpr std::array<std::string_view, 2> kPlatformNames = {"desktop", "mobile"};
inline constexpr std::array<std::string_view, 3> kQualityNames = {"fast", "normal", "best"};

std::string_view ToString(Platform platform);
std::string_view ToString(Quality quality);
std::optional<Platform> ParsePlatform(std::string_view text);
std::optional<Quality> ParseQuality(std::string_view text);

/// Returns the value as TOML writes it.
std::string ToString(const SettingValue& value);

/// Returns `text` as a TOML basic string, with its quotes.
std::string Quoted(std::string_view text);

}  // namespace galley
