// What a renderer needs of an environment: its reflection at each roughness, and the light on a matt surface.
#pragma once

#include "galley/environment_view.h"
#include "kinds/environment/light_tree.h"

namespace galley::environment {

/// Returns a cube for each mip, smallest first. The largest is `cube` itself, a mirror, and the smallest, at
/// 4x4, is fully rough.
std::vector<Cube> PrefilterSpecular(Cube cube, const LightTree& lights, Quality quality, JobContext& context);

EnvironmentView::Harmonics ProjectIrradiance(const LightTree& lights);

}  // namespace galley::environment
