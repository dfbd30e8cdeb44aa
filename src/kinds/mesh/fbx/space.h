#pragma once

#include "galley/result.h"
#include "geometry/affine.h"
#include "kinds/mesh/fbx/document.h"

namespace galley::mesh::fbx {

/// From the axes and unit that an FBX file declares to metres, Y up and Z front.
Result<Affine> ToCanonicalSpace(const Properties& settings);

}  // namespace galley::mesh::fbx
