#include "kinds/audio/settings.h"

#include <algorithm>
#include <array>

#include "base/try.h"

namespace galley::audio {
namespace {

constexpr std::array<std::string_view, 4> kCodecNames = {"vorbis", "opus", "adpcm", "pcm"};

template <typename Number>
std::optional<Number> WholeSetting(const Settings& chosen, std::string_view name) {
  const std::optional<std::int64_t> value = chosen.Get<std::int64_t>(name);
  return value ? std::optional(static_cast<Number>(*value)) : std::nullopt;
}

}  // namespace

Result<AudioSettings> AudioSettings::From(const Settings& chosen) {
  AudioSettings settings{.sample_rate = WholeSetting<std::uint32_t>(chosen, "sample_rate"),
                         .quality = chosen.Get<double>("audio_quality"),
                         .loudness = chosen.Get<double>("loudness"),
                         .pcm_bits = WholeSetting<std::uint16_t>(chosen, "pcm_bits"),
                         .loops = chosen.Get<bool>("loop"),
                         .loop_start = WholeSetting<FrameIndex>(chosen, "loop_start"),
                         .loop_end = WholeSetting<FrameIndex>(chosen, "loop_end"),
                         .mono = chosen.Get<bool>("mono").value_or(false)};
  if (const auto name = chosen.Get<std::string>("codec"))
    settings.codec = static_cast<AudioCodec>(std::ranges::find(kCodecNames, *name) - kCodecNames.begin());
  if (settings.pcm_bits.value_or(16) % 8 != 0) return Invalid("pcm_bits must be 16 or 24");
  return settings;
}

StepInfo AudioStepInfo() {
  using enum SettingType;
  return {.name = std::string(kAudioKind),
          .version = 2,
          .libraries = GALLEY_AUDIO_VERSIONS,
          .settings = {{.name = "codec", .choices = {kCodecNames.begin(), kCodecNames.end()}},
                       {.name = "audio_quality", .type = kNumber, .min = 0, .max = 1},
                       {.name = "sample_rate", .type = kInteger, .min = 4000, .max = 192000},
                       {.name = "pcm_bits", .type = kInteger, .min = 16, .max = 24},
                       {.name = "mono", .type = kBool},
                       {.name = "loudness", .type = kNumber, .min = -60, .max = 0},
                       {.name = "loop", .type = kBool},
                       {.name = "loop_start", .type = kInteger, .min = 0, .max = INT32_MAX},
                       {.name = "loop_end", .type = kInteger, .min = 1, .max = INT32_MAX}}};
}

std::string_view NameOf(AudioCodec codec) {
  return kCodecNames[static_cast<std::size_t>(codec)];
}

}  // namespace galley::audio
