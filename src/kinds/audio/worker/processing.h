#pragma once

#include "galley/job.h"
#include "kinds/audio/sound.h"

namespace galley::audio {

/// Sets each sample that is NaN or far too large to zero, with a warning.
void ZeroBrokenSamples(Sound& sound, JobContext& context);

/// The mean of the channels, less any LFE.
void MixToMono(Sound& sound);

/// The length and the loop are scaled, each to the nearest frame.
Status Resample(Sound& sound, std::uint32_t sample_rate, JobContext& context);

/// Measures loudness by ITU-R BS.1770, and applies one gain to the whole sound. Warns if the gain is held
/// back so as not to clip.
Status SetLoudness(Sound& sound, double lufs, JobContext& context);

}  // namespace galley::audio
