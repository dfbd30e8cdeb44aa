// Any run of the resampled sound is made by itself, with a new resampler that starts a little before it.
//
// Resampling would give a loop a seam in two ways. Near the loop's ends the filter would hear what lies
// outside the loop, so those frames are made from the repeating loop instead. And the loop's new length is
// rounded to whole frames, so its last frames are played a trifle faster or slower, to make up the fraction.
#include "kinds/audio/worker/resampling.h"

#include <fmt/core.h>
#include <soxr.h>

#include <cmath>
#include <mutex>
#include <numeric>

#include "base/try.h"

namespace galley::audio {
namespace {

/// soxr's longest filter reaches less far than this, in frames at the lower of the two rates.
constexpr std::int64_t kFilterReach = 512;

/// The number of frames on each side from which a sample between two frames is interpolated.
constexpr std::int64_t kSincReach = 64;

constexpr std::uint32_t kHighestResampledRate = 4'000'000;

/// `from` frames of the source last as long as `to` frames of the result. They have no common factor.
struct RateRatio {
  std::int64_t from = 1;
  std::int64_t to = 1;

  std::int64_t Scaled(std::int64_t frame) const { return (frame * to + from / 2) / from; }
  std::int64_t ReachInResult() const { return kFilterReach * ((to + from - 1) / from); }
};

using Resampler = std::unique_ptr<soxr, decltype(&soxr_delete)>;
using ReadAnyFrames = Status (*)(const Sound&, std::int64_t, std::span<float>);

Resampler MakeResampler(RateRatio ratio, std::uint32_t channels) {
  // The first resampler of a ratio fills tables that the library shares. Resampled makes it before any thread
  // runs.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_VHQ, 0);
  return {soxr_create(static_cast<double>(ratio.from), static_cast<double>(ratio.to), channels, nullptr,
                      nullptr, &quality, nullptr),
          soxr_delete};
}

/// Fills `out` with the resampled frames from `first` on. `read` says what lies outside the source.
Status ResampleRun(const Sound& source, ReadAnyFrames read, RateRatio ratio, std::int64_t first,
                   std::span<float> out) {
  const Error no_memory{ErrorCode::kSystem, "there is not enough memory to resample it"};
  const Resampler resampler = MakeResampler(ratio, source.channels);
  if (!resampler) return no_memory;
  // The resampler must start at a moment that is a whole frame at both rates. Silence before the sound need
  // not be fed to it.
  const std::int64_t earliest = first - ratio.ReachInResult();
  std::int64_t periods = earliest / ratio.to - (earliest % ratio.to < 0 ? 1 : 0);
  if (!source.loop) periods = std::max<std::int64_t>(periods, 0);
  // soxr keeps all that it is given as doubles, so it is fed a little at a time.
  constexpr std::int64_t kFramesAtOnce = 8192;
  const std::int64_t frames_fed =
      std::clamp<std::int64_t>(kFramesAtOnce * ratio.from / ratio.to, 1, kFramesAtOnce);
  std::vector<float> fed(static_cast<std::size_t>(frames_fed) * source.channels);
  Clip made(periods * ratio.to, periods * ratio.to + 2 * kFramesAtOnce, source.channels);
  const std::int64_t end = first + std::ssize(out) / source.channels;
  for (std::int64_t next = periods * ratio.from; made.first < end; next += frames_fed) {
    GALLEY_TRY(read(source, next, fed));
    // Without a place to count what it used, soxr takes all of its input.
    std::size_t count = 0;
    if (soxr_process(resampler.get(), fed.data(), static_cast<std::size_t>(frames_fed), nullptr,
                     made.samples.data(), 2 * kFramesAtOnce, &count) != nullptr)
      return no_memory;
    made.end = made.first + static_cast<std::int64_t>(count);
    made.CopyTo(first, out);
    made.first = made.end;
  }
  return {};
}

/// Returns the sample at `frame + shift`, by a windowed sinc. All its terms share one sine, which dividing by
/// the sum of the weights takes out.
float SampleBetweenFrames(const Clip& clip, std::int64_t frame, double shift, std::size_t channel) {
  const double whole = std::floor(shift);
  const double fraction = shift - whole;
  frame += static_cast<std::int64_t>(whole);
  if (fraction == 0 || fraction == 1) return clip.At(frame + static_cast<std::int64_t>(fraction), channel);
  double sum = 0;
  double weights = 0;
  for (std::int64_t tap = 1 - kSincReach; tap <= kSincReach; ++tap) {
    const double distance = static_cast<double>(tap) - fraction;
    const double arch = 1 - distance * distance / (kSincReach * kSincReach);
    const double weight = (tap % 2 == 0 ? 1 : -1) * arch * arch * arch * arch / distance;
    sum += weight * clip.At(frame + tap, channel);
    weights += weight;
  }
  return static_cast<float>(sum / weights);
}

/// A part of the resampled sound, in which the time is off by a fraction of a frame that changes evenly.
struct LoopPatch {
  ReadAnyFrames read;
  std::int64_t first;
  std::int64_t end;
  double first_shift;
  double end_shift;
};

Result<Clip> MakePatch(const Sound& source, RateRatio ratio, const LoopPatch& patch) {
  constexpr std::int64_t kMargin = kSincReach + 4;
  Clip even(patch.first - kMargin, patch.end + kMargin, source.channels);
  GALLEY_TRY(ResampleRun(source, patch.read, ratio, even.first, even.samples));
  Clip clip(patch.first, patch.end, source.channels);
  for (std::int64_t frame = clip.first; frame < clip.end; ++frame) {
    const double part = static_cast<double>(frame - clip.first) / static_cast<double>(clip.end - clip.first);
    const double shift = patch.first_shift + (patch.end_shift - patch.first_shift) * part;
    for (std::size_t channel = 0; channel < clip.channels; ++channel)
      clip.At(frame, channel) = SampleBetweenFrames(even, frame, shift, channel);
  }
  return clip;
}

/// Sets the loop of `result`, and returns the frames that must replace its own. Later clips win.
Result<std::vector<Clip>> ResampleLoop(const Sound& source, AudioLoop loop, RateRatio ratio, Sound& result) {
  const std::int64_t start = std::min(ratio.Scaled(Signed(loop.start)), result.frames - 1);
  const std::int64_t end = std::max(ratio.Scaled(Signed(loop.end)), start + 1);
  result.loop = {static_cast<FrameIndex>(start), static_cast<FrameIndex>(end)};
  const double left_over =
      static_cast<double>((Signed(loop.end) - Signed(loop.start)) * ratio.to - (end - start) * ratio.from) /
      static_cast<double>(ratio.from);
  const std::int64_t span = std::min(end - start, 2 * ratio.ReachInResult());
  std::vector<Clip> clips;
  // The last patch brings the time back, for a game that leaves the loop.
  for (const LoopPatch& patch : {LoopPatch{ReadRepeating, start, start + span, 0, 0},
                                 LoopPatch{ReadRepeating, end - span, end, 0, left_over},
                                 LoopPatch{ReadExtended, end, end + span, left_over, 0}}) {
    if (patch.first >= result.frames) continue;
    GALLEY_ASSIGN(clips.emplace_back(), MakePatch(source, ratio, patch));
  }
  return clips;
}

}  // namespace

Result<Sound> Resampled(const Sound& sound, std::uint32_t sample_rate, JobContext& context) {
  if (sample_rate == sound.sample_rate) return sound;
  const std::uint32_t common = std::gcd(sample_rate, sound.sample_rate);
  const RateRatio ratio{sound.sample_rate / common, sample_rate / common};
  Sound result{sample_rate, sound.channels, std::max<std::int64_t>(ratio.Scaled(sound.frames), 1)};
  GALLEY_TRY(CheckLength(static_cast<std::uint64_t>(result.frames), result.channels, context));
  if (sound.sample_rate > kHighestResampledRate || !MakeResampler(ratio, 1))
    return Unsupported(
        fmt::format("it cannot be resampled from {} Hz to {}", sound.sample_rate, sample_rate));
  result.read = [sound, ratio](std::int64_t first, std::span<float> out) {
    return ResampleRun(sound, ReadExtended, ratio, first, out);
  };
  if (!sound.loop) return result;
  GALLEY_ASSIGN(std::vector<Clip> patches, ResampleLoop(sound, *sound.loop, ratio, result));
  return Patched(std::move(result), std::move(patches));
}

}  // namespace galley::audio
