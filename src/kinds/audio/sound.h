#pragma once

#include <vector>

#include "formats/sound_layout.h"

namespace galley::audio {

/// Half an hour of 5.1 at 48 kHz, and what floats and a WAV file both hold in a worker's default memory.
inline constexpr std::uint64_t kMostSamples = std::uint64_t{1} << 29U;

/// A whole sound, decoded.
struct Sound {
  std::uint32_t sample_rate = 0;
  std::uint32_t channels = 0;
  std::vector<float> samples;  ///< Interleaved, in WAV's order.
  std::optional<AudioLoop> loop;

  std::size_t Frames() const { return samples.size() / channels; }
  bool FitsSixteenBits() const;
};

Error TooLong();

/// Of any cooked sound.
Result<Sound> DecodeAll(AudioDecoder& decoder);

}  // namespace galley::audio
