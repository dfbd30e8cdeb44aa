// The texture formats that store each pixel by itself.
#pragma once

#include "codecs/half_image.h"
#include "formats/texture/texture_format.h"

namespace galley {

/// Rounds each value to the nearest that `format` holds, and leaves out the channels that it lacks.
void StorePlainPixels(const TextureFormatInfo& format, std::span<const Light> pixels,
                      std::span<std::uint8_t> out);

/// Channels that the format lacks read as a GPU reads them with no swizzle: 0, and alpha 1.
void LoadPlainPixels(const TextureFormatInfo& format, ByteSpan stored, std::span<Light> out);

}  // namespace galley
