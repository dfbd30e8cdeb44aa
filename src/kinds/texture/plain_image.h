// Pixels as an image file of galley's own: the product of an importer that has had to decode or compose them.
#pragma once

#include "codecs/half_image.h"
#include "galley/job.h"

namespace galley {

Bytes ToImageFile(const Image& image);
Bytes ToImageFile(const FloatImage& image);

}  // namespace galley
