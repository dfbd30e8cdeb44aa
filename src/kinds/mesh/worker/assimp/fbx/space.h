#pragma once

#include "galley/result.h"
#include "geometry/affine.h"
#include "kinds/mesh/worker/assimp/fbx/document.h"

namespace galley::fbx {

/// From the axes and unit that an FBX file declares to metres, Y up and Z front.
Result<Affine> ToCanonicalSpace(const Properties& settings);

}  // namespace galley::fbx
