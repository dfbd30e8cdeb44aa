#include "kinds/texture/usage.h"

#include <algorithm>

namespace galley {

std::string_view ToString(TextureUsage usage) {
  return kUsageNames.at(static_cast<std::size_t>(usage));
}

std::optional<TextureUsage> ParseUsage(std::string_view text) {
  const auto found = std::ranges::find(kUsageNames, text);
  if (found == kUsageNames.end()) return std::nullopt;
  return static_cast<TextureUsage>(found - kUsageNames.begin());
}

}  // namespace galley
