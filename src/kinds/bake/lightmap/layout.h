#pragma once

#include "kinds/bake/lightmap/trace_job.h"
#include "kinds/bake/scene.h"

namespace galley::bake {

/// Unwraps the scene's meshes, and gives each instance a square of a page. The job's instances are in the
/// scene's order.
Result<TraceJob> LayOutLightmap(Scene& scene, CookContext& context);

}  // namespace galley::bake
