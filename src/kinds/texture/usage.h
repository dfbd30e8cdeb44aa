// How settings and cooked files spell what a texture is for.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "kinds/texture/canonical.h"

namespace galley {

/// In the order of TextureUsage.
inline constexpr std::array<std::string_view, 5> kUsageNames = {"color", "normal", "data", "hdr", "ui"};

std::string_view ToString(TextureUsage usage);
std::optional<TextureUsage> ParseUsage(std::string_view text);

/// Which way the green of a normal map points in the picture: up for OpenGL, and down for DirectX.
enum class NormalConvention : std::uint8_t { kOpenGl, kDirectX };

}  // namespace galley
