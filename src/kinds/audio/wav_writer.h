#pragma once

#include "galley/job.h"
#include "kinds/audio/sound.h"

namespace galley::audio {

/// `bits` is 16 or 24. Samples are rounded, with no dither. Without a context the sound is read in order.
Status WritePcmWav(const Sound& sound, std::uint16_t bits, JobContext* context, const WriteBytes& write);

/// The sound has one or two channels.
Status WriteAdpcmWav(const Sound& sound, JobContext& context, const WriteBytes& write);

}  // namespace galley::audio
