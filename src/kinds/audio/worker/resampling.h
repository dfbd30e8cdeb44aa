#pragma once

#include "kinds/audio/sound.h"

namespace galley::audio {

/// The length and the loop are scaled, each to the nearest frame. A loop that had no seam still has none.
Result<Sound> Resampled(const Sound& sound, std::uint32_t sample_rate, JobContext& context);

}  // namespace galley::audio
