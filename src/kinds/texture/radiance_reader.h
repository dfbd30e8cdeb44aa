// What the Radiance reader offers besides the functions in image_readers.h.
#pragma once

#include <functional>

#include "kinds/texture/float_color.h"

namespace galley {

/// Calls `visit` with each row and its distance from the top, in the order in which the file stores them.
Status ForEachRadianceRow(ByteSpan file,
                          const std::function<void(std::uint32_t, std::span<const Light>)>& visit);

/// The file's header must have been read without an error.
FloatColorSpace RadianceColorSpace(ByteSpan file);

}  // namespace galley
