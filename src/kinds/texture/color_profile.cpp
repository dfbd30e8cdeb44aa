#include "kinds/texture/color_profile.h"

#include "kinds/texture/float_color.h"

namespace galley {

Result<std::unique_ptr<ColorConversion>> FindColorConversion(ByteSpan image_file) {
  if (HasFloatColorSpace(image_file)) return FindFloatConversion(image_file);
  return std::unique_ptr<ColorConversion>();
}

}  // namespace galley
