// Finds what an image file says about its colours.
#pragma once

#include "galley/bytes.h"
#include "kinds/texture/color_space.h"

namespace galley {

struct StatedColor {
  std::optional<ColorSpace> space;  ///< There is none if the file states nothing, or names sRGB.
  std::size_t channels = 3;         ///< The colour channels of its pixels: 1 for gray, 3 or 4 for CMYK.
};

/// `image_file` has passed ReadImageHeader. An error's message is a clause about the file's profile.
Result<StatedColor> FindStatedColor(ByteSpan image_file);

}  // namespace galley
