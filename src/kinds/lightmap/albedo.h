#pragma once

#include "kinds/bake/scene.h"
#include "kinds/lightmap/trace_job.h"

namespace galley::bake {

/// For each mesh, and each of its triangles in order, what it reflects: its base colour at its middle, with
/// its texture and vertex colours.
std::vector<std::vector<TracedSurface>> FindAlbedos(const Scene& scene, CookContext& context);

}  // namespace galley::bake
