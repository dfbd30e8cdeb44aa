#pragma once

#include "galley/cooker.h"
#include "kinds/texture/encode.h"

namespace galley {

/// Cooks the image file that is the context's product.
Result<CookedTexture> CookTexture(CookContext& context);

}  // namespace galley
