#pragma once

#include <vector>

#include "formats/audio/sound_layout.h"
#include "galley/job.h"

namespace galley::audio {

/// A whole sound, decoded.
struct Sound {
  std::uint32_t sample_rate = 0;
  std::uint32_t channels = 0;
  std::vector<float> samples;  ///< Interleaved, in WAV's order.
  std::optional<AudioLoop> loop;

  std::size_t Frames() const { return samples.size() / channels; }
  bool FitsSixteenBits() const;
};

/// Holds a sound, as floats, to the limit on unpacked size.
Status CheckLength(std::uint64_t frames, std::uint32_t channels, JobContext& context);

/// Of any cooked sound.
Result<Sound> DecodeAll(AudioDecoder& decoder);

}  // namespace galley::audio
