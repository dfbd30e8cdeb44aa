// Each takes a quality from 0 to 1, and keeps the sound's exact length and its loop.
#pragma once

#include <fmt/core.h>

#include "base/try.h"
#include "galley/job.h"
#include "kinds/audio/sound.h"

namespace galley::audio {

inline Error CannotEncode(const Sound& sound, std::string_view codec) {
  return Unsupported(
      fmt::format("{} cannot hold {}-channel sound at {} Hz", codec, sound.channels, sound.sample_rate),
      R"(set sample_rate = 48000, or codec = "pcm")");
}

Status WriteVorbis(const Sound& sound, double quality, JobContext& context, const WriteBytes& write);

/// The sound is at Opus's rate.
Status WriteOpus(const Sound& sound, double quality, JobContext& context, const WriteBytes& write);

}  // namespace galley::audio
