// The settings of a sound. The manual's table, in docs/audio.md, is made from these declarations.
#pragma once

#include "galley/audio_decoder.h"
#include "galley/job.h"
#include "galley/setting_fields.h"

namespace galley::audio {

/// Turns a source's bytes into the cooked file. Its version is that of the cooker.
inline constexpr WorkerTask kCookSoundTask{"audio", 4};

/// How settings spell the values of AudioCodec.
inline constexpr std::array<std::string_view, 4> kCodecNames = {"vorbis", "opus", "adpcm", "pcm"};

inline std::string_view NameOf(AudioCodec codec) {
  return kCodecNames.at(static_cast<std::size_t>(codec));
}

/// Most of these are optional even where the manual gives a default, because an Ogg source for which none is
/// chosen ships as it is.
struct AudioSettings : SettingFields {
  std::optional<AudioCodec> codec =
      Choice<AudioCodec>("codec", Unset{"`vorbis`, or that of an Ogg source"}, kCodecNames,
                         "Opus holds up to 8 channels, and ADPCM, which is IMA's, up to 2.");
  std::optional<double> quality =
      Number("audio_quality", Unset{"0.5"}, {0, 1}, "Trades size for fidelity in Vorbis and Opus.");
  std::optional<std::uint32_t> sample_rate =
      Integer<std::uint32_t>("sample_rate", Unset{"the source's"}, {4000, 192000},
                             "The sound is resampled to this rate, with soxr. Opus is always 48,000.");
  std::optional<std::uint16_t> pcm_bits = Integer<std::uint16_t>(
      "pcm_bits", Unset{"16, or 24 if the source has more"}, {16, 24}, "The size of a PCM sample: 16 or 24.");
  bool mono = Flag("mono", false, "Mixes the sound down to the mean of its channels, leaving out LFE.");
  std::optional<double> loudness =
      Number("loudness", Unset{"unchanged"}, {-60, 0},
             "A target in LUFS, such as -23. Gain stops at a peak of -1 dB, with a warning.");
  std::optional<bool> loops =
      Flag("loop", Unset{"the source's"}, "`true` loops a sound that has no loop, and `false` drops a loop.");
  std::optional<FrameIndex> loop_start = Integer<FrameIndex>(
      "loop_start", Unset{"the source's"}, {0, INT32_MAX}, "The loop's first frame, at the source's rate.");
  std::optional<FrameIndex> loop_end =
      Integer<FrameIndex>("loop_end", Unset{"the source's"}, {1, INT32_MAX},
                          "The first frame after the loop, at the source's rate.");
};

}  // namespace galley::audio
