// What a renderer needs of an environment: its reflection at each roughness, and the light on a matt surface.
#pragma once

#include "galley/environment_view.h"
#include "kinds/environment/cube.h"

namespace galley::environment {

/// Six faces for each mip, smallest first. The largest is a mirror, and the smallest, at 4x4, is fully rough.
std::vector<HalfImage> PrefilterSpecular(const Cube& cube, Quality quality, JobContext& context);

EnvironmentView::Harmonics ProjectIrradiance(const Cube& cube);

}  // namespace galley::environment
