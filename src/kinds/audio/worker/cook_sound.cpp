// The worker task that decodes a sound, processes it and encodes it.
#include <fmt/core.h>

#include "base/try.h"
#include "kinds/audio/settings.h"
#include "kinds/audio/wav_writer.h"
#include "kinds/audio/worker/ogg_writers.h"
#include "kinds/audio/worker/processing.h"
#include "kinds/audio/worker/read_sound.h"
#include "platform/process.h"

namespace galley::audio {
namespace {

using sound_layout::Count;

constexpr double kDefaultQuality = 0.5;

Result<std::optional<AudioLoop>> ChooseLoop(const Sound& sound, const AudioSettings& settings,
                                            JobContext& context) {
  const FrameIndex end{sound.Frames()};
  const std::optional<AudioLoop> own = sound_layout::FittedLoop(sound.loop, end);
  if (settings.loops == false) return std::nullopt;
  if (!settings.loops && !settings.loop_start && !settings.loop_end) {
    // Many editors write the end one too high.
    if (sound.loop && (!own || Count(sound.loop->end) > Count(end) + 1))
      context.Warn(fmt::format("its loop does not lie within its {} frames, and is {}", Count(end),
                               own ? "shortened" : "dropped"),
                   "set the loop again, or set loop_start and loop_end");
    return own;
  }
  const AudioLoop base = own.value_or(AudioLoop{{}, end});
  const AudioLoop loop{settings.loop_start.value_or(base.start), settings.loop_end.value_or(base.end)};
  if (loop.start < loop.end && loop.end <= end) return std::optional(loop);
  return Invalid(fmt::format("a loop from frame {} to {} does not fit its {} frames", Count(loop.start),
                             Count(loop.end), Count(end)),
                 "correct loop_start or loop_end");
}

bool FitsAsItIs(const SourceSound& source, const AudioSettings& settings) {
  const Sound& sound = source.sound;
  return source.ogg_codec && settings.codec.value_or(*source.ogg_codec) == source.ogg_codec &&
         !settings.quality && !settings.loudness && (!settings.mono || sound.channels == 1) &&
         (source.ogg_codec == AudioCodec::kOpus ||
          settings.sample_rate.value_or(sound.sample_rate) == sound.sample_rate);
}

Status CheckChannels(const Sound& sound, AudioCodec codec) {
  constexpr std::array<std::uint32_t, 4> kMostChannels = {255, sound_layout::kMostOrderedChannels, 2, 1024};
  const std::uint32_t most = kMostChannels[static_cast<std::size_t>(codec)];
  if (sound.channels <= most) return {};
  return Unsupported(
      fmt::format("it has {} channels, and {} holds at most {}", sound.channels, NameOf(codec), most),
      R"(set mono = true, or codec = "pcm")");
}

Result<Bytes> CookSound(ByteSpan source, WorkerContext& context) {
  const auto settings = ReadSettings<AudioSettings>(context.GetSettings());
  if (settings.pcm_bits.value_or(16) % 8 != 0) return Invalid("pcm_bits must be 16 or 24");
  GALLEY_ASSIGN(SourceSound read, ReadSound(source, context));
  Sound& sound = read.sound;
  GALLEY_ASSIGN(const std::optional<AudioLoop> loop, ChooseLoop(sound, settings, context));
  if (std::exchange(sound.loop, loop) == loop && FitsAsItIs(read, settings))
    return Bytes(source.begin(), source.end());

  const AudioCodec codec = settings.codec.value_or(AudioCodec::kVorbis);
  const std::uint16_t bits = settings.pcm_bits.value_or(read.is_lossy || sound.FitsSixteenBits() ? 16 : 24);
  ZeroBrokenSamples(sound, context);
  if (settings.mono) MixToMono(sound);
  GALLEY_TRY(CheckChannels(sound, codec));
  GALLEY_TRY(Resample(
      sound,
      codec == AudioCodec::kOpus ? sound_layout::kOpusRate : settings.sample_rate.value_or(sound.sample_rate),
      context));
  if (settings.loudness) GALLEY_TRY(SetLoudness(sound, *settings.loudness, context));
  if (codec == AudioCodec::kVorbis)
    return WriteVorbis(sound, settings.quality.value_or(kDefaultQuality), context);
  if (codec == AudioCodec::kOpus)
    return WriteOpus(sound, settings.quality.value_or(kDefaultQuality), context);
  return codec == AudioCodec::kAdpcm ? WriteAdpcmWav(sound, context) : WritePcmWav(sound, bits);
}

}  // namespace
}  // namespace galley::audio

namespace galley {

/// galley-worker calls this before it starts any thread.
std::vector<WorkerTask> AudioWorkerTasks() {
  // soxr's code for AVX rounds differently from its plain code, and only this variable chooses between them.
  SetOwnVariable("SOXR_USE_SIMD", "0");
  return {{audio::kCookSoundTask.name, audio::kCookSoundTask.version, audio::CookSound}};
}

}  // namespace galley
