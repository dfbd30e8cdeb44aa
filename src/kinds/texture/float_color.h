// The colour space of an EXR or Radiance picture, which applies only once the picture is known to be a
// colour.
#pragma once

#include "kinds/texture/color_profile.h"

namespace galley {

struct FloatColorSpace {
  /// The CIE x and y of red, green, blue and white. They are all zero if the file states none.
  std::array<float, 8> chromaticities{};
  bool is_premultiplied = false;  ///< True if the colour has been multiplied by the alpha.
};

/// True for the files that FindFloatConversion knows: galley's plain images, and Radiance files.
bool HasFloatColorSpace(ByteSpan image_file);

/// Does the work of FindColorConversion for such a file. The conversion gives sRGB's primaries and white,
/// clips what lies outside them, and divides premultiplied colour by its alpha.
Result<std::unique_ptr<ColorConversion>> FindFloatConversion(ByteSpan image_file);

}  // namespace galley
