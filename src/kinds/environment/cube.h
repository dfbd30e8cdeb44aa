// From a panorama to the six faces of a cube map.
#pragma once

#include <vector>

#include "codecs/half_image.h"
#include "galley/job.h"
#include "kinds/environment/directions.h"

namespace galley::environment {

/// Linear light, which may be far brighter than a half float holds.
using Rgb = std::array<float, 3>;
using Face = BasicImage<Rgb>;

/// +X, -X, +Y, -Y, +Z, -Z.
using Cube = std::vector<Face>;

/// The panorama's middle is -Z, its right +X and its top +Y. Every pixel counts, a sun of one pixel included.
Cube ToCube(FloatImage panorama, std::uint32_t side, JobContext& context);

}  // namespace galley::environment
