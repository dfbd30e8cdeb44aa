#include "kinds/audio/sound.h"

#include <mutex>

#include "base/try.h"
#include "steps/input_limits.h"

namespace galley::audio {
namespace {

std::int64_t FramesIn(std::span<const float> samples, std::uint32_t channels) {
  assert(samples.size() % channels == 0);
  return static_cast<std::int64_t>(samples.size() / channels);
}

/// Removes up to `frames` frames from the front of `run`, and returns them.
std::span<float> TakeFrames(std::span<float>& run, std::int64_t frames, std::uint32_t channels) {
  const std::span<float> taken = run.first(
      static_cast<std::size_t>(std::clamp<std::int64_t>(frames, 0, FramesIn(run, channels))) * channels);
  run = run.subspan(taken.size());
  return taken;
}

}  // namespace

Clip::Clip(std::int64_t first_frame, std::int64_t end_frame, std::uint32_t channel_count)
    : first(first_frame), end(end_frame), channels(channel_count), samples(IndexOf(end)) {}

std::span<float> Clip::Frames(std::int64_t from, std::int64_t to) {
  return std::span(samples).subspan(IndexOf(from), IndexOf(to) - IndexOf(from));
}

std::span<const float> Clip::Frames(std::int64_t from, std::int64_t to) const {
  return std::span(samples).subspan(IndexOf(from), IndexOf(to) - IndexOf(from));
}

void Clip::CopyTo(std::int64_t run_first, std::span<float> run) const {
  const std::int64_t from = std::max(first, run_first);
  const std::int64_t to = std::min(end, run_first + FramesIn(run, channels));
  if (from < to) std::ranges::copy(Frames(from, to), run.begin() + (from - run_first) * channels);
}

bool Sound::WrapsAtStart() const {
  return loop && Signed(loop->start) <= kMostFramesBesideLoop;
}

Status CheckLength(std::uint64_t frames, std::uint32_t channels, JobContext& context) {
  return context.CheckLimit(Limit::kUnpackedBytes, CappedProduct(frames, channels * sizeof(float)));
}

Status ReadRepeating(const Sound& sound, std::int64_t first, std::span<float> out) {
  const AudioLoop loop = sound.loop.value_or(AudioLoop{{}, static_cast<FrameIndex>(sound.frames)});
  const std::int64_t length = Signed(loop.end) - Signed(loop.start);
  assert(length > 0);
  const std::int64_t skipped = ((first - Signed(loop.start)) % length + length) % length;
  // One turn of the loop is read, in two parts, and any further turns are copies of it.
  std::span<float> rest = out;
  GALLEY_TRY(sound.read(Signed(loop.start) + skipped, TakeFrames(rest, length - skipped, sound.channels)));
  if (const std::span<float> part = TakeFrames(rest, skipped, sound.channels); !part.empty())
    GALLEY_TRY(sound.read(Signed(loop.start), part));
  for (std::size_t i = 0; i < rest.size(); ++i) rest[i] = out[i];
  return {};
}

Status ReadExtended(const Sound& sound, std::int64_t first, std::span<float> out) {
  const auto read_outside = [&](bool wraps, std::int64_t from, std::span<float> part) {
    std::ranges::fill(part, 0.0F);
    return wraps && !part.empty() ? ReadRepeating(sound, from, part) : Status();
  };
  GALLEY_TRY(read_outside(sound.WrapsAtStart(), first, TakeFrames(out, -first, sound.channels)));
  first = std::max<std::int64_t>(first, 0);
  if (const std::span<float> part = TakeFrames(out, sound.frames - first, sound.channels); !part.empty())
    GALLEY_TRY(sound.read(first, part));
  const bool wraps_at_end = sound.loop && sound.frames - Signed(sound.loop->end) <= kMostFramesBesideLoop;
  return read_outside(wraps_at_end, std::max(first, sound.frames), out);
}

Result<Clip> ReadClip(const Sound& sound, std::int64_t first, std::int64_t end, JobContext* context) {
  Clip clip(first, end, sound.channels);
  const auto runs = static_cast<std::size_t>((end - first + kRunFrames - 1) / kRunFrames);
  const auto read_run = [&](std::size_t run) {
    const std::int64_t from = first + static_cast<std::int64_t>(run) * kRunFrames;
    return ReadExtended(sound, from, clip.Frames(from, std::min(end, from + kRunFrames)));
  };
  if (context != nullptr) GALLEY_TRY(TryEach(runs, *context, read_run));
  for (std::size_t run = 0; context == nullptr && run < runs; ++run) GALLEY_TRY(read_run(run));
  return clip;
}

Status ForEachClip(const Sound& sound, JobContext* context, const std::function<Status(const Clip&)>& take) {
  const std::int64_t step = kRunFrames * (context != nullptr ? std::max(16U / sound.channels, 2U) : 1U);
  for (std::int64_t first = 0; first < sound.frames; first += step) {
    GALLEY_ASSIGN(const Clip clip, ReadClip(sound, first, std::min(first + step, sound.frames), context));
    GALLEY_TRY(take(clip));
  }
  return {};
}

Sound Patched(Sound sound, std::vector<Clip> patches) {
  sound.read = [read = std::move(sound.read), patches = std::move(patches)](std::int64_t first,
                                                                            std::span<float> out) -> Status {
    GALLEY_TRY(read(first, out));
    for (const Clip& patch : patches) patch.CopyTo(first, out);
    return {};
  };
  return sound;
}

Status TryEach(std::size_t count, JobContext& context, const std::function<Status(std::size_t)>& work) {
  // A worker starts its threads only for a job that asks for them.
  if (count == 1) return work(0);
  std::vector<Status> outcomes(count, Cancelled());
  context.ParallelFor(count, [&](std::size_t index) { outcomes[index] = work(index); });
  for (const Status& outcome : outcomes) GALLEY_TRY(outcome);
  return {};
}

Sound SoundOf(AudioDecoder decoder) {
  struct Voice {
    explicit Voice(AudioDecoder opened) : decoder(std::move(opened)) {}
    AudioDecoder decoder;
    std::mutex mutex;
  };
  decoder.SetLooping(false);
  const AudioInfo info = decoder.Info();
  const auto read = [voice = std::make_shared<Voice>(std::move(decoder))](std::int64_t first,
                                                                          std::span<float> out) -> Status {
    const std::lock_guard lock(voice->mutex);
    if (Signed(voice->decoder.Position()) != first)
      GALLEY_TRY(voice->decoder.Seek(static_cast<FrameIndex>(first)));
    GALLEY_TRY(voice->decoder.Read(out));
    return {};
  };
  return {info.sample_rate, info.channels, Signed(info.end), info.loop, read};
}

}  // namespace galley::audio
