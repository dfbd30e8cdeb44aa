#pragma once

#include <vector>

#include "codecs/image.h"
#include "galley/job.h"
#include "kinds/texture/settings.h"

namespace galley {

/// The pixels of every mip, smallest first as KTX2 stores them, after `max_size` and `align`.
Result<std::vector<Image>> BuildMipChain(Image source, const TextureSettings& settings, JobContext& context);
Result<std::vector<HalfImage>> BuildMipChain(HalfImage source, const TextureSettings& settings,
                                             JobContext& context);

}  // namespace galley
