#pragma once

#include "galley/audio_decoder.h"
#include "galley/job.h"

namespace galley::audio {

/// What is not chosen follows the source.
struct AudioSettings {
  std::optional<AudioCodec> codec;
  std::optional<std::uint32_t> sample_rate;
  std::optional<double> quality;   ///< From 0 to 1.
  std::optional<double> loudness;  ///< In LUFS.
  std::optional<std::uint16_t> pcm_bits;
  std::optional<bool> loops;
  std::optional<FrameIndex> loop_start;  ///< Both at the source's rate.
  std::optional<FrameIndex> loop_end;
  bool mono = false;

  static Result<AudioSettings> From(const Settings& chosen);
};

/// The cooker's, and that of its task in galley-worker.
StepInfo AudioStepInfo();

std::string_view NameOf(AudioCodec codec);

}  // namespace galley::audio
