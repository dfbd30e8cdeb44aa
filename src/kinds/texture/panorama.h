// Tells a panorama of light from a picture of data that happens to have its shape.
#pragma once

#include "kinds/texture/image_file.h"

namespace galley {

/// True if a float picture has one channel, has many negative values, holds unit vectors, or is gray and does
/// not join up at its seam and poles as a sphere does. It is false for a damaged file, whose cook says why.
bool PixelsSayData(ByteSpan image_file, const ImageHeader& header, JobContext& context);

}  // namespace galley
