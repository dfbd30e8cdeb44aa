#pragma once

#include <vector>

#include "codecs/image.h"
#include "galley/job.h"
#include "kinds/texture/settings.h"

namespace galley {

/// The pixels of every mip, smallest first as KTX2 stores them, after `max_size` and `align`.
template <typename P>
Result<std::vector<BasicImage<P>>> BuildMipChain(BasicImage<P> source, const TextureSettings& settings,
                                                 JobContext& context);

}  // namespace galley
