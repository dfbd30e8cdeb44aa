// The worker task that decodes a sound, processes it and encodes it.
#include <fmt/core.h>

#include "base/try.h"
#include "kinds/audio/loop_choice.h"
#include "kinds/audio/settings.h"
#include "kinds/audio/wav_writer.h"
#include "kinds/audio/worker/ogg_writers.h"
#include "kinds/audio/worker/processing.h"
#include "kinds/audio/worker/read_sound.h"
#include "kinds/audio/worker/resampling.h"
#include "kinds/audio/worker/sample_spool.h"
#include "kinds/audio/worker/seam.h"
#include "platform/process.h"

namespace galley::audio {
namespace {

constexpr double kDefaultQuality = 0.5;

/// Gathers the cooked file, and hands it to the pipeline a piece at a time.
class CookedOutput {
 public:
  CookedOutput(WorkerContext& context, ByteSize expected_size)
      : context_(context), expected_size_(expected_size) {}

  Status Write(ByteSpan bytes) {
    held_.insert(held_.end(), bytes.begin(), bytes.end());
    if (held_.size() < kPieceSize.bytes) return {};
    return context_.SendOutput(TakeRest(), expected_size_);
  }

  Bytes TakeRest() { return std::exchange(held_, {}); }

  static constexpr ByteSize kPieceSize = Mebibytes(1);

 private:
  WorkerContext& context_;
  ByteSize expected_size_;
  Bytes held_;
};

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

/// Returns the source's own bytes, once all of it is known to decode.
Result<Bytes> PassThrough(const Sound& sound, WorkerContext& context) {
  GALLEY_TRY(ForEachClip(sound, nullptr, [&](const Clip& clip) {
    context.SetProgress(static_cast<float>(clip.end) / static_cast<float>(sound.frames));
    return Status();
  }));
  SourceFile file(context);
  CookedOutput output(context, file.Size());
  for (std::uint64_t at = 0; at < file.Size().bytes; at += CookedOutput::kPieceSize.bytes) {
    GALLEY_ASSIGN(const Bytes piece, file.ReadUpTo(at, CookedOutput::kPieceSize.bytes));
    GALLEY_TRY(output.Write(piece));
  }
  return output.TakeRest();
}

Result<Sound> Process(Sound sound, AudioCodec codec, const AudioSettings& settings, JobContext& context) {
  if (settings.mono) sound = MixedToMono(std::move(sound));
  GALLEY_TRY(CheckChannels(sound, codec));
  if (codec != AudioCodec::kPcm) {
    GALLEY_ASSIGN(sound, WithoutJumpsBesideLoop(std::move(sound)));
  }
  const std::uint32_t rate =
      codec == AudioCodec::kOpus ? sound_layout::kOpusRate : settings.sample_rate.value_or(sound.sample_rate);
  GALLEY_ASSIGN(sound, Resampled(sound, rate, context));
  GALLEY_ASSIGN(sound, HeldIfShort(std::move(sound), context));
  if (!settings.loudness) return sound;
  return AtLoudness(std::move(sound), *settings.loudness, context);
}

Result<Bytes> Encode(const Sound& sound, AudioCodec codec, double quality, std::uint16_t pcm_bits,
                     WorkerContext& context) {
  // ADPCM takes a little over four bits for each sample, and the other lossy codecs nearly always take fewer.
  const std::uint64_t samples = static_cast<std::uint64_t>(sound.frames) * sound.channels;
  CookedOutput output(context,
                      ByteSize{samples * (codec == AudioCodec::kPcm ? pcm_bits : 5U) / 8} + Mebibytes(1));
  const WriteBytes write = [&](ByteSpan bytes) { return output.Write(bytes); };
  GALLEY_TRY(codec == AudioCodec::kVorbis  ? WriteVorbis(sound, quality, context, write)
             : codec == AudioCodec::kOpus  ? WriteOpus(sound, quality, context, write)
             : codec == AudioCodec::kAdpcm ? WriteAdpcmWav(sound, context, write)
                                           : WritePcmWav(sound, pcm_bits, &context, write));
  return output.TakeRest();
}

/// The source is the job's main input.
Result<Bytes> CookSound(ByteSpan /*input*/, WorkerContext& context) {
  const auto settings = ReadSettings<AudioSettings>(context.GetSettings());
  if (settings.pcm_bits.value_or(16) % 8 != 0) return Invalid("pcm_bits must be 16 or 24");
  GALLEY_ASSIGN(SourceSound source, ReadSound(context));
  Sound& sound = source.sound;
  GALLEY_ASSIGN(const std::optional<AudioLoop> loop, ChooseLoop(sound, source.markings, settings, context));
  const bool has_that_loop = std::exchange(sound.loop, loop) == loop;
  ReportUnusedMarkings(sound, source.markings, context);
  if (has_that_loop && FitsAsItIs(source, settings)) return PassThrough(sound, context);
  if (source.ogg_codec) {
    GALLEY_ASSIGN(sound, Spooled(sound, context));
  }

  const AudioCodec codec = settings.codec.value_or(AudioCodec::kVorbis);
  std::atomic<bool> has_broken_samples = false;
  sound = WithoutBrokenSamples(std::move(sound), has_broken_samples);
  bool fits_sixteen_bits = true;
  if (codec == AudioCodec::kPcm && !settings.pcm_bits && !source.is_lossy) {
    GALLEY_ASSIGN(fits_sixteen_bits, FitsSixteenBits(sound, context));
  }
  GALLEY_ASSIGN(sound, Process(std::move(sound), codec, settings, context));
  GALLEY_ASSIGN(Bytes rest, Encode(sound, codec, settings.quality.value_or(kDefaultQuality),
                                   settings.pcm_bits.value_or(fits_sixteen_bits ? 16 : 24), context));
  if (has_broken_samples)
    context.Warn("some samples are NaN or infinite, and are silenced", "render the sound again");
  return rest;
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
