#include "kinds/audio/worker/processing.h"

#include <ebur128.h>
#include <fmt/core.h>
#include <soxr.h>

#include <atomic>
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

/// Not finite for silence.
Result<double> LoudnessOf(const Sound& sound) {
  const auto destroy = [](ebur128_state* state) { ebur128_destroy(&state); };
  const std::unique_ptr<ebur128_state, decltype(destroy)> meter(
      ebur128_init(sound.channels, sound.sample_rate, EBUR128_MODE_I));
  if (!meter)
    return Unsupported("loudness cannot be measured with so many channels, or at this rate",
                       "remove the setting loudness");
  // The meter needs 400 ms, so a shorter sound is heard over and over.
  for (std::size_t heard = 0; heard < sound.sample_rate / 2; heard += sound.Frames())
    ebur128_add_frames_float(meter.get(), sound.samples.data(), sound.Frames());
  double lufs = 0;
  ebur128_loudness_global(meter.get(), &lufs);
  return lufs;
}

/// The samples are fed in runs, since soxr keeps all that it is given as doubles. `samples` has the sound's
/// channels.
bool ResampleChannel(soxr& resampler, const Sound& sound, std::size_t channel, std::span<float> samples) {
  constexpr std::size_t kRun = 16384;
  std::vector<float> in(kRun);
  std::vector<float> out(kRun);
  for (std::size_t taken = 0, at = channel; at < samples.size();) {
    const std::size_t count = std::min(kRun, sound.Frames() - taken);
    for (std::size_t i = 0; i < count; ++i) in[i] = sound.samples[(taken + i) * sound.channels + channel];
    std::size_t used = 0;
    std::size_t made = 0;
    if (soxr_process(&resampler, count > 0 ? in.data() : nullptr, count, &used, out.data(), kRun, &made) !=
        nullptr)
      return false;
    if (count == 0 && made == 0) break;
    taken += used;
    for (std::size_t i = 0; i < made && at < samples.size(); ++i, at += sound.channels) samples[at] = out[i];
  }
  return true;
}

}  // namespace

void ZeroBrokenSamples(Sound& sound, JobContext& context) {
  const auto is_broken = [](float sample) { return !(std::abs(sample) < 1e6F); };
  if (std::ranges::none_of(sound.samples, is_broken)) return;
  std::ranges::replace_if(sound.samples, is_broken, 0.0F);
  context.Warn("some samples are NaN or infinite, and are silenced", "render the sound again");
}

void MixToMono(Sound& sound) {
  constexpr std::size_t kLfe = 3;
  const bool has_lfe = sound.channels >= 6 && sound.channels <= sound_layout::kMostOrderedChannels;
  const std::size_t frames = sound.Frames();
  for (std::size_t frame = 0; frame < frames; ++frame) {
    double sum = 0;
    for (std::size_t channel = 0; channel < sound.channels; ++channel)
      sum += has_lfe && channel == kLfe ? 0 : sound.samples[frame * sound.channels + channel];
    sound.samples[frame] = static_cast<float>(sum / (sound.channels - (has_lfe ? 1 : 0)));
  }
  sound.samples.resize(frames);
  sound.channels = 1;
}

Status Resample(Sound& sound, std::uint32_t sample_rate, JobContext& context) {
  if (sample_rate == sound.sample_rate) return {};
  const auto scaled = [&](std::uint64_t frame) {
    return (frame * sample_rate + sound.sample_rate / 2) / sound.sample_rate;
  };
  const std::size_t frames = std::max<std::size_t>(scaled(sound.Frames()), 1);
  GALLEY_TRY(CheckLength(frames, sound.channels, context));
  // Setting up fills tables that the library shares between its resamplers, so it is done on one thread.
  const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_VHQ, 0);
  std::vector<std::unique_ptr<soxr, decltype(&soxr_delete)>> resamplers;
  for (std::uint32_t channel = 0; channel < sound.channels; ++channel) {
    if (!resamplers.emplace_back(
            soxr_create(sound.sample_rate, sample_rate, 1, nullptr, nullptr, &quality, nullptr), soxr_delete))
      return Unsupported(
          fmt::format("it cannot be resampled from {} Hz to {}", sound.sample_rate, sample_rate));
  }
  std::vector<float> samples(frames * sound.channels);
  std::atomic<bool> failed = false;
  context.ParallelFor(sound.channels, [&](std::size_t channel) {
    if (!ResampleChannel(*resamplers[channel], sound, channel, samples)) failed = true;
  });
  if (failed) return Error{ErrorCode::kSystem, "there is not enough memory to resample it"};
  if (sound.loop) {
    const std::uint64_t start =
        std::min<std::uint64_t>(scaled(sound_layout::Count(sound.loop->start)), frames - 1);
    sound.loop = {FrameIndex{start},
                  FrameIndex{std::max(scaled(sound_layout::Count(sound.loop->end)), start + 1)}};
  }
  sound.samples = std::move(samples);
  sound.sample_rate = sample_rate;
  return {};
}

Status SetLoudness(Sound& sound, double lufs, JobContext& context) {
  // A lossy codec overshoots a little: this is -1 dB.
  constexpr double kHighestPeak = 0.891;
  GALLEY_ASSIGN(const double measured, LoudnessOf(sound));
  if (!std::isfinite(measured)) {
    context.Warn("it is too quiet to have a loudness, and is left as it is",
                 "check the sound, or remove the setting loudness");
    return {};
  }
  const auto [lowest, highest] = std::ranges::minmax(sound.samples);
  const double wanted = GainOf(std::lround((lufs - measured) * 100));
  const double gain =
      std::min(wanted, std::max(kHighestPeak / std::max(-lowest, highest), std::min(wanted, 1.0)));
  if (gain < wanted * 0.95)
    context.Warn(fmt::format("it reaches only {:.1f} LUFS of {:.1f}, since any louder it would clip",
                             lufs + 20 * std::log10(gain / wanted), lufs),
                 "lower loudness, or limit the sound's peaks");
  for (float& sample : sound.samples) sample = static_cast<float>(sample * gain);
  return {};
}

}  // namespace galley::audio
