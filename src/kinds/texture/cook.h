#pragma once

#include "kinds/texture/encode.h"
#include "kinds/texture/settings.h"

namespace galley {

Result<CookedTexture> CookTexture(ByteSpan image_file, const TextureSettings& settings, JobContext& context);

}  // namespace galley
