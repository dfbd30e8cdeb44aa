// Reads ICC profiles of versions 2 and 4, as far as they lead from a file's numbers to colours.
#pragma once

#include "galley/bytes.h"
#include "kinds/texture/color_space.h"

namespace galley {

/// An error's message is a clause about the profile, such as "it is cut short".
Result<ColorSpace> ReadIccProfile(ByteSpan profile);

}  // namespace galley
