#pragma once

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// Refuses a TrueType, OpenType or WOFF font, or a collection, that is shorter than it says. Any other file
/// passes.
Status CheckFontIsWhole(ByteSpan file);

}  // namespace galley
