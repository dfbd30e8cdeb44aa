#pragma once

#include <assimp/scene.h>

#include "galley/result.h"
#include "geometry/affine.h"

namespace galley::assimp {

/// From the axes and unit that an FBX file declares to metres, Y up and Z front.
Result<Affine> FbxToCanonical(const aiScene& scene);

}  // namespace galley::assimp
