#include "kinds/audio/worker/seam.h"

#include <cmath>

#include "base/try.h"

namespace galley::audio {
namespace {

constexpr std::int64_t kFramesHeardAtSeam = 64;
constexpr double kSixteenBitStep = 1.0 / 32768;

// A wide bump is the least audible, but a codec rounds low frequencies coarsely, so it moves the error in
// jumps. A narrow one is coded almost exactly. Each round therefore goes from wide to narrow, with a new
// scale.
constexpr std::array<std::int64_t, 10> kBumpReaches = {Seam::kBumpReach, 192, 96, 48, 32, 24, 16, 12, 8, 5};
constexpr std::array<double, 12> kBumpScales = {1, 0.6, 1.4, 0.8, 2, 0.4, 1.2, 3, -1, 0.7, 1.1, 0.3};

std::int64_t FramesHeard(AudioLoop loop) {
  return std::min(kFramesHeardAtSeam, Signed(loop.end) - Signed(loop.start));
}

void CopyChannel(const Clip& from, std::size_t channel, Clip& to) {
  for (std::int64_t frame = from.first; frame < from.end; ++frame)
    to.At(frame, channel) = from.At(frame, channel);
}

/// The largest second difference at the frames from `first` to before `end`.
float SharpestBend(const Clip& clip, std::int64_t first, std::int64_t end) {
  float sharpest = 0;
  for (std::int64_t frame = first; frame < end; ++frame) {
    for (std::size_t channel = 0; channel < clip.channels; ++channel)
      sharpest = std::max(sharpest, std::abs(clip.At(frame - 1, channel) - 2 * clip.At(frame, channel) +
                                             clip.At(frame + 1, channel)));
  }
  return sharpest;
}

/// `edge` is the loop's start or its end, and `outside` is the number of frames that lie beyond it, negative
/// before the start. Returns the frames that must replace the sound's own, which are none unless it jumps
/// there.
Result<Clip> FadeBesideLoop(const Sound& sound, std::int64_t edge, std::int64_t outside) {
  constexpr std::int64_t kFadeFrames = 512;
  if (outside == 0) return Clip(0, 0, sound.channels);
  GALLEY_ASSIGN(const Clip own, ReadClip(sound, edge - kFadeFrames, edge + kFadeFrames));
  Clip repeating(own.first, own.end, sound.channels);
  GALLEY_TRY(ReadRepeating(sound, repeating.first, repeating.samples));
  if (SharpestBend(own, edge - 1, edge + 1) <=
      8 * std::max<double>(SharpestBend(repeating, edge - kFramesHeardAtSeam, edge + kFramesHeardAtSeam),
                           4 * kSixteenBitStep))
    return Clip(0, 0, sound.channels);

  const std::int64_t reach = std::clamp(outside, -kFadeFrames, kFadeFrames);
  Clip faded(std::min(edge, edge + reach), std::max(edge, edge + reach), sound.channels);
  for (std::int64_t frame = faded.first; frame < faded.end; ++frame) {
    // Where the sound wraps, the loop also goes on beyond these frames, and there is nothing to fade to.
    const double place = std::abs(outside) <= kMostFramesBesideLoop
                             ? 0
                             : static_cast<double>(frame - edge) / static_cast<double>(reach);
    const double weight = place * place * place * (10 + place * (6 * place - 15));
    for (std::size_t channel = 0; channel < faded.channels; ++channel)
      faded.At(frame, channel) =
          static_cast<float>(weight * own.At(frame, channel) + (1 - weight) * repeating.At(frame, channel));
  }
  return faded;
}

}  // namespace

Result<Sound> WithoutJumpsBesideLoop(Sound sound) {
  if (!sound.loop) return sound;
  const std::int64_t start = Signed(sound.loop->start);
  const std::int64_t end = Signed(sound.loop->end);
  GALLEY_ASSIGN(Clip before, FadeBesideLoop(sound, start, -start));
  GALLEY_ASSIGN(Clip after, FadeBesideLoop(sound, end, sound.frames - end));
  return Patched(std::move(sound), {std::move(before), std::move(after)});
}

/// These are in terms of half the third difference of the codec's error. That is near zero where the error is
/// smooth, and across a step it is the step's height.
struct Seam::Roughness {
  double step = 0;      ///< The value across the seam. It is positive if the error rises there.
  double kink = 0;      ///< How much the slope of the error rises across the seam.
  double most = 0;      ///< The largest magnitude, at the seam or near it.
  double beside = 0;    ///< The largest magnitude that the seam has no part in.
  double steepest = 0;  ///< The largest change between two frames of the sound itself.
};

Seam::Seam(const Sound& sound, AudioLoop loop)
    : sound_(sound),
      head_(Signed(loop.start), Signed(loop.start) + FramesHeard(loop), sound.channels),
      tail_(Signed(loop.end) - FramesHeard(loop), Signed(loop.end), sound.channels),
      bump_(tail_.end - kBumpReach, tail_.end + kBumpReach, sound.channels) {}

void Seam::Hear(const Clip& decoded) {
  decoded.CopyTo(head_.first, head_.samples);
  decoded.CopyTo(tail_.first, tail_.samples);
}

void Seam::AddBump(Clip& clip) const {
  for (std::int64_t frame = std::max(clip.first, bump_.first); frame < std::min(clip.end, bump_.end);
       ++frame) {
    for (std::size_t channel = 0; channel < clip.channels; ++channel)
      clip.At(frame, channel) += bump_.At(frame, channel);
  }
}

void Seam::GrowBump(std::size_t channel, const Roughness& roughness, double scale, std::int64_t reach) {
  // It must not reach the loop's start, which would move with it.
  reach = std::min(reach, (tail_.end - head_.first) / 2);
  // A slope that is kept up over a wide bump would make it far higher than the step.
  constexpr std::int64_t kWidestSlopedBump = 32;
  const double rise = reach <= kWidestSlopedBump ? roughness.kink * static_cast<double>(reach) : 0;
  for (std::int64_t offset = -reach; offset < reach; ++offset) {
    const double place = (static_cast<double>(offset) + 0.5) / static_cast<double>(reach);
    const double arch = 1 - place * place;
    bump_.At(tail_.end + offset, channel) +=
        static_cast<float>(scale * (roughness.step + rise * place) * arch * arch * arch);
  }
}

Seam::Roughness Seam::Measure(std::size_t channel) const {
  // Offsets count from the seam, in the order in which a game plays the frames.
  const auto sample = [&](const Clip& tail, const Clip& head, std::int64_t offset) -> double {
    return offset < 0 ? tail.At(tail.end + offset, channel) : head.At(head.first + offset, channel);
  };
  const auto truth = [&](std::int64_t offset) { return sample(true_tail_, true_head_, offset); };
  const auto error = [&](std::int64_t offset) { return sample(tail_, head_, offset) - truth(offset); };
  const std::int64_t frames = head_.end - head_.first;
  Roughness roughness;
  for (std::int64_t at = 2 - frames; at < frames - 1; ++at) {
    const double value = (3 * (error(at) - error(at - 1)) - (error(at + 1) - error(at - 2))) / 2;
    if (at == 0) {
      roughness.step = value;
      roughness.kink = (error(1) - error(0)) - (error(-1) - error(-2));
    }
    if (std::abs(at) > 1) roughness.beside = std::max(roughness.beside, std::abs(value));
    roughness.most = std::max(roughness.most, std::abs(value));
    roughness.steepest = std::max(roughness.steepest, std::abs(truth(at) - truth(at - 1)));
  }
  return roughness;
}

Status Seam::Mend(const std::function<Status()>& encode, JobContext& context) {
  GALLEY_ASSIGN(true_head_, ReadClip(sound_, head_.first, head_.end));
  GALLEY_ASSIGN(true_tail_, ReadClip(sound_, tail_.first, tail_.end));
  GALLEY_TRY(encode());
  const std::size_t channels = sound_.channels;
  std::vector<Roughness> kept(channels);
  std::vector<double> allowed(channels);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    kept[channel] = Measure(channel);
    allowed[channel] = std::max(kept[channel].beside, kSixteenBitStep);
  }
  const auto excess_of = [&](const Roughness& roughness, std::size_t channel) {
    return std::max(roughness.most - allowed[channel], 0.0);
  };
  const auto measure_excess = [&] {
    double excess = 0;
    for (std::size_t channel = 0; channel < channels; ++channel)
      excess += excess_of(Measure(channel), channel);
    return excess;
  };

  // Each channel keeps the changes that helped it. A codec may code the channels together, though, so the
  // bump that is used in the end is one that was tried as a whole.
  Clip kept_bump = bump_;
  Clip best_bump = bump_;
  double best_excess = measure_excess();
  for (std::size_t trial = 0; best_excess > 0 && trial < kBumpReaches.size() * kBumpScales.size(); ++trial) {
    bump_ = kept_bump;
    for (std::size_t channel = 0; channel < channels; ++channel) {
      if (excess_of(kept[channel], channel) > 0)
        GrowBump(channel, kept[channel], kBumpScales[trial / kBumpReaches.size()],
                 kBumpReaches[trial % kBumpReaches.size()]);
    }
    GALLEY_TRY(encode());
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const Roughness now = Measure(channel);
      if (now.most >= kept[channel].most && excess_of(kept[channel], channel) > 0) continue;
      kept[channel] = now;
      CopyChannel(bump_, channel, kept_bump);
    }
    if (const double excess = measure_excess(); excess < best_excess) {
      best_excess = excess;
      best_bump = bump_;
    }
  }
  if (best_bump.samples != bump_.samples) {
    bump_ = std::move(best_bump);
    GALLEY_TRY(encode());
  }

  for (std::size_t channel = 0; channel < channels; ++channel) {
    const Roughness left = Measure(channel);
    if (std::abs(left.step) <= std::max({4 * allowed[channel], left.steepest, 32 * kSixteenBitStep}))
      continue;
    context.Warn("encoding leaves a faint click where it loops",
                 R"(raise audio_quality, or set codec = "adpcm")");
    break;
  }
  return {};
}

}  // namespace galley::audio
