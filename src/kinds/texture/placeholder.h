#pragma once

#include "galley/cooker.h"
#include "kinds/texture/canonical.h"

namespace galley {

/// A magenta check for colour, which nobody overlooks; a flat normal and white data, which change nothing.
Placeholder MakePlaceholderTexture(TextureUsage usage);

}  // namespace galley
