#pragma once

#include "galley/job.h"
#include "kinds/audio/sound.h"

namespace galley::audio {

/// With a warning, for any that is NaN or far too large.
void ZeroBrokenSamples(Sound& sound, JobContext& context);

/// The mean of the channels, less any LFE.
void MixToMono(Sound& sound);

/// The length and the loop are scaled, each to the nearest frame.
Status Resample(Sound& sound, std::uint32_t sample_rate, JobContext& context);

/// By ITU-R BS.1770, with one gain for the whole sound. Warns if that is held back so as not to clip.
Status SetLoudness(Sound& sound, double lufs, JobContext& context);

}  // namespace galley::audio
