#pragma once

#include <atomic>

#include "galley/job.h"
#include "kinds/audio/sound.h"

namespace galley::audio {

/// Gives zero for each sample that is NaN or far too large, and sets `found` once such a sample is read.
Sound WithoutBrokenSamples(Sound sound, std::atomic<bool>& found);

/// The mean of the channels, less any LFE.
Sound MixedToMono(Sound sound);

/// Reads a short sound into memory, so that its stages run only once. A long sound is returned as it is.
Result<Sound> HeldIfShort(Sound sound, JobContext& context);

/// True if 16 bits hold each sample exactly.
Result<bool> FitsSixteenBits(const Sound& sound, JobContext& context);

/// Measures loudness by ITU-R BS.1770, and applies one gain to the whole sound. Warns if the gain is held
/// back so as not to clip.
Result<Sound> AtLoudness(Sound sound, double lufs, JobContext& context);

}  // namespace galley::audio
