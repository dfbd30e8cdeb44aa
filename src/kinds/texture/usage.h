// What a texture is for, and how its path gives that away.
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

struct InferredUsage {
  TextureUsage usage = TextureUsage::kColor;
  std::string reason;
};

/// From the last telling word of `name`, so that "metal_door_albedo" is colour.
InferredUsage UsageFromName(std::string_view name);

/// From a `ui` or `sprites` folder, else from the file's name.
InferredUsage UsageFromPath(std::string_view path);

}  // namespace galley
