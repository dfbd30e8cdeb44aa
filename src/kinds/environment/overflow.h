// Fits a sun into a texture of half floats without dimming it.
#pragma once

#include "kinds/environment/cube.h"

namespace galley::environment {

/// The most that each of an environment's formats holds in a channel.
inline constexpr float kBrightestTexel = 65408;

/// Brings every texel down to kBrightestTexel, and gives the light that this takes away to the nearest texels
/// that have room. A sun thus grows wider, and keeps its energy, its hue and its centre. Returns false if
/// some light found no room.
bool SpreadOverflow(Cube& cube);

}  // namespace galley::environment
