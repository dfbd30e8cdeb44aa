// Converts colours to sRGB from the space that their file states.
#pragma once

#include <memory>

#include "codecs/half_image.h"
#include "galley/result.h"

namespace galley {

/// Changes decoded pixels, and leaves their alpha. Integer samples become sRGB-encoded, and float ones become
/// linear light with sRGB's primaries. It is safe on any thread.
class ColorConversion {
 public:
  virtual ~ColorConversion() = default;
  virtual void Apply(std::span<Pixel> pixels) const = 0;
  virtual void Apply(std::span<Light> pixels) const = 0;
};

/// Returns null if the file is in sRGB, or states nothing. An error says why its profile cannot be applied,
/// and the caller makes a warning of that.
Result<std::unique_ptr<ColorConversion>> FindColorConversion(ByteSpan image_file);

}  // namespace galley
