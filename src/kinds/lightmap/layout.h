#pragma once

#include "kinds/bake/scene.h"
#include "kinds/lightmap/trace_job.h"

namespace galley::bake {

/// The keys of a level's table [lightmap].
struct LightmapKeys : SettingFields {
  float texels_per_metre =
      Number<float>("texels_per_metre", 8, {0.001, 1000}, "The resolution of the lightmap.");
  float page_size = Number<float>("page_size", 2048, {64, 8192}, "The largest side of a layer, in texels.");
  float bounces = Number<float>("bounces", 2, {0, 16}, "How many times light is reflected.");
  float samples =
      Number<float>("samples", 0, {0, 65536},
                    "The paths traced for each texel. 0 means 32, 128 or 512, by the setting `quality`.");
};

/// Unwraps the scene's meshes, and gives each instance a square of a page. The job's instances are in the
/// scene's order. Squares and pages are multiples of `block_side` texels.
Result<TraceJob> LayOutLightmap(Scene& scene, const LightmapKeys& keys, std::uint32_t block_side,
                                CookContext& context);

}  // namespace galley::bake
