// Converts colours to sRGB from the space that their file states.
#pragma once

#include <memory>

#include "kinds/texture/image_file.h"

namespace galley {

/// Changes decoded pixels, and leaves their alpha. Integer samples become sRGB-encoded, and float ones become
/// linear light with sRGB's primaries. Colours that sRGB lacks are clipped. It is safe on any thread.
class ColorConversion {
 public:
  virtual ~ColorConversion() = default;
  virtual void Apply(std::span<Pixel> pixels) const = 0;
  virtual void Apply(std::span<Light> pixels) const = 0;
};

/// Returns null if the file is in sRGB, or states nothing. An error says why its profile cannot be applied,
/// and the caller makes a warning of that.
Result<std::unique_ptr<ColorConversion>> FindColorConversion(ByteSpan image_file);

/// Returns the conversion with which a decoder makes sRGB of CMYK. It takes the amounts of the four inks in
/// place of red, green, blue and alpha, and gives opaque pixels. Without a usable profile, the inks are taken
/// as ideal.
std::unique_ptr<ColorConversion> FindInkConversion(ByteSpan image_file);

/// Does what DecodeImage does, for a picture that is known to be colour, and converts that to sRGB.
Result<Image> DecodeColorImage(ByteSpan image_file, JobContext& context,
                               AlphaReading alpha = AlphaReading::kAuto);

}  // namespace galley
