// Each takes a quality from 0 to 1, and keeps the sound's exact length and its loop.
#pragma once

#include <fmt/core.h>

#include "base/try.h"
#include "galley/job.h"
#include "kinds/audio/sound.h"

namespace galley::audio {

/// Encoders choose one at random.
inline constexpr int kSerialNumber = 0x67616c79;

inline constexpr std::size_t kEncodedAtOnce = 4096;
inline constexpr std::size_t kFramesInReport = 64 * kEncodedAtOnce;

inline Error CannotEncode(const Sound& sound, std::string_view codec) {
  return Unsupported(
      fmt::format("{} cannot hold {}-channel sound at {} Hz", codec, sound.channels, sound.sample_rate),
      R"(set sample_rate = 48000, or codec = "pcm")");
}

Result<Bytes> WriteVorbis(const Sound& sound, double quality, JobContext& context);

/// The sound is at Opus's rate.
Result<Bytes> WriteOpus(const Sound& sound, double quality, JobContext& context);

}  // namespace galley::audio
