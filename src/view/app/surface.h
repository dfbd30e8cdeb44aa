#pragma once

#include "view/app/holdings.h"
#include "view/app/snapshot.h"

namespace galley::view {

/// Of a material that is ready.
Surface SurfaceOf(const AssetHandle& material, Holdings& holdings);

/// The material's own, after those of `offered` for which its shaders have a variant.
std::string KeywordsFor(const Surface& surface, std::string_view offered);

}  // namespace galley::view
