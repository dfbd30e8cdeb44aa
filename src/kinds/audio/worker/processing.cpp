#include "kinds/audio/worker/processing.h"

#include <ebur128.h>
#include <fmt/core.h>

#include <cmath>

#include "base/try.h"

namespace galley::audio {
namespace {

/// Hundredths of a decibel, by multiplying, since std::pow differs between machines.
double GainOf(long hundredths) {
  constexpr double kHundredth = 1.0011519555381689;
  double gain = 1;
  for (long i = std::abs(hundredths); i > 0; --i) gain *= kHundredth;
  return hundredths < 0 ? 1 / gain : gain;
}

/// Returns the sound with `change` applied to each sample.
Sound WithEachSample(Sound sound, const auto& change) {
  sound.read = [read = std::move(sound.read), change](std::int64_t first, std::span<float> out) -> Status {
    GALLEY_TRY(read(first, out));
    for (float& sample : out) sample = change(sample);
    return {};
  };
  return sound;
}

struct DestroyMeter {
  void operator()(ebur128_state* state) const { ebur128_destroy(&state); }
};

/// Measures one part of a sound.
struct PartMeter {
  Status Hear(const Sound& sound, std::int64_t first, std::int64_t end) {
    for (; first < end; first += kRunFrames) {
      GALLEY_ASSIGN(const Clip clip, ReadClip(sound, first, std::min(end, first + kRunFrames)));
      ebur128_add_frames_float(state.get(), clip.samples.data(), static_cast<std::size_t>(clip.end - first));
      for (const float sample : clip.samples) peak = std::max(peak, std::abs(sample));
    }
    return {};
  }

  std::unique_ptr<ebur128_state, DestroyMeter> state;
  float peak = 0;
};

struct SoundLevel {
  double lufs = 0;  ///< It is not finite for silence.
  float peak = 0;
};

/// The standard measures blocks of 400 ms that start every 100 ms. Parts that start on those steps and
/// overlap by three of them have each block once between them, and are measured at the same time.
Result<SoundLevel> LevelOf(const Sound& sound, JobContext& context) {
  constexpr std::int64_t kMostParts = 32;
  const std::int64_t step = std::max((std::int64_t{sound.sample_rate} + 5) / 10, std::int64_t{1});
  const std::int64_t part = (std::max(8 * kRunFrames, sound.frames / kMostParts) / step + 1) * step;
  std::vector<PartMeter> meters(static_cast<std::size_t>((sound.frames + part - 1) / part));
  std::vector<ebur128_state*> states;
  for (PartMeter& meter : meters) {
    meter.state.reset(ebur128_init(sound.channels, sound.sample_rate, EBUR128_MODE_I));
    if (!meter.state)
      return Unsupported("loudness cannot be measured with so many channels, or at this rate",
                         "remove the setting loudness");
    states.push_back(meter.state.get());
  }
  GALLEY_TRY(TryEach(meters.size(), context, [&](std::size_t index) {
    const std::int64_t first = static_cast<std::int64_t>(index) * part;
    return meters[index].Hear(sound, first, std::min(sound.frames, first + part + 3 * step));
  }));
  // The meter needs 400 ms, so a shorter sound is heard over and over.
  for (std::int64_t heard = sound.frames; heard < sound.sample_rate / 2; heard += sound.frames)
    GALLEY_TRY(meters.front().Hear(sound, 0, sound.frames));
  SoundLevel level{.peak = std::ranges::max_element(meters, {}, &PartMeter::peak)->peak};
  ebur128_loudness_global_multiple(states.data(), states.size(), &level.lufs);
  return level;
}

}  // namespace

Sound WithoutBrokenSamples(Sound sound, std::atomic<bool>& found) {
  return WithEachSample(std::move(sound), [&found](float sample) {
    if (std::abs(sample) < 1e6F) return sample;
    found = true;
    return 0.0F;
  });
}

Sound MixedToMono(Sound sound) {
  constexpr std::size_t kLfe = 3;
  const std::size_t channels = std::exchange(sound.channels, 1);
  if (channels == 1) return sound;
  const bool has_lfe = channels >= 6 && channels <= sound_layout::kMostOrderedChannels;
  sound.read = [read = std::move(sound.read), channels, has_lfe](std::int64_t first,
                                                                 std::span<float> out) -> Status {
    std::vector<float> samples(out.size() * channels);
    GALLEY_TRY(read(first, samples));
    for (std::size_t frame = 0; frame < out.size(); ++frame) {
      double sum = 0;
      for (std::size_t channel = 0; channel < channels; ++channel)
        sum += has_lfe && channel == kLfe ? 0 : samples[frame * channels + channel];
      out[frame] = static_cast<float>(sum / static_cast<double>(channels - (has_lfe ? 1 : 0)));
    }
    return {};
  };
  return sound;
}

Result<Sound> HeldIfShort(Sound sound, JobContext& context) {
  constexpr std::int64_t kMostHeldSamples = Mebibytes(16).bytes / sizeof(float);
  if (sound.frames * sound.channels > kMostHeldSamples) return sound;
  GALLEY_ASSIGN(Clip whole, ReadClip(sound, 0, sound.frames, &context));
  sound.read = [clip = std::make_shared<const Clip>(std::move(whole))](std::int64_t first,
                                                                       std::span<float> out) {
    clip->CopyTo(first, out);
    return Status();
  };
  return sound;
}

Result<bool> FitsSixteenBits(const Sound& sound, JobContext& context) {
  bool fits = true;
  GALLEY_TRY(ForEachClip(sound, &context, [&](const Clip& clip) {
    fits = fits && std::ranges::all_of(clip.samples, [](float sample) {
             return sample * 32768 == std::floor(sample * 32768);
           });
    return Status();
  }));
  return fits;
}

Result<Sound> AtLoudness(Sound sound, double lufs, JobContext& context) {
  // A lossy codec overshoots a little: this is -1 dB.
  constexpr double kHighestPeak = 0.891;
  GALLEY_ASSIGN(const SoundLevel level, LevelOf(sound, context));
  if (!std::isfinite(level.lufs)) {
    context.Warn("it is too quiet to have a loudness, and is left as it is",
                 "check the sound, or remove the setting loudness");
    return sound;
  }
  const double wanted = GainOf(std::lround((lufs - level.lufs) * 100));
  const double gain = std::min(wanted, std::max(kHighestPeak / level.peak, std::min(wanted, 1.0)));
  if (gain < wanted * 0.95)
    context.Warn(fmt::format("it reaches only {:.1f} LUFS of {:.1f}, since any louder it would clip",
                             lufs + 20 * std::log10(gain / wanted), lufs),
                 "lower loudness, or limit the sound's peaks");
  return WithEachSample(std::move(sound), [gain](float sample) { return static_cast<float>(sample * gain); });
}

}  // namespace galley::audio
