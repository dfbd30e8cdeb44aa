// Pixels as an image file of galley's own: the product of an importer that has had to decode or compose them.
#pragma once

#include "codecs/half_image.h"
#include "galley/job.h"

namespace galley {

Bytes ToImageFile(const Image& image);
Bytes ToImageFile(const HalfImage& image);

/// Turns light into halves, and counts the texels that have no such form.
class LightClamp {
 public:
  HalfPixel operator()(const Light& light) {
    count_ +=
        std::ranges::all_of(light, [](float value) { return value >= 0 && value <= kLargestHalf; }) ? 0 : 1;
    return ToHalves(light);
  }

  void WarnIfUsed(JobContext& context) const;

 private:
  std::size_t count_ = 0;
};

}  // namespace galley
