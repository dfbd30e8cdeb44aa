#pragma once

#include "galley/job.h"
#include "kinds/audio/sound.h"

namespace galley::audio {

/// `bits` is 16 or 24. Samples are rounded, with no dither.
Bytes WritePcmWav(const Sound& sound, std::uint16_t bits);

/// The sound has one or two channels.
Bytes WriteAdpcmWav(const Sound& sound, JobContext& context);

}  // namespace galley::audio
