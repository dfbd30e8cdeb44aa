#pragma once

#include "view/app/holdings.h"
#include "view/app/snapshot.h"

namespace galley::view {

/// Of a material that is ready.
Surface SurfaceOf(const AssetHandle& material, Holdings& holdings);

}  // namespace galley::view
