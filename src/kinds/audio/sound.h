// A sound is never held whole, since half an hour of it takes 600 MB as floats. It is a function that gives
// any run of its frames. Each stage of a cook wraps the function of the stage before it, and each thread of
// an encoder pulls the runs that it needs.
#pragma once

#include <cassert>
#include <functional>
#include <vector>

#include "formats/audio/sound_layout.h"
#include "galley/job.h"

namespace galley::audio {

/// The number of frames that a stage asks for at once. A resampled frame depends in its last bits on where
/// the run began, so runs must begin at frames that do not depend on the number of threads.
inline constexpr std::int64_t kRunFrames = 1 << 17;

/// Editors leave a few frames before or after a loop that is meant to reach an end of the sound.
inline constexpr std::int64_t kMostFramesBesideLoop = 256;

/// Positions in a cook are signed, because encoders and filters also ask for what comes before frame 0.
constexpr std::int64_t Signed(FrameIndex frame) {
  return static_cast<std::int64_t>(frame);
}

/// Consecutive frames of a sound, in memory.
struct Clip {
  Clip() = default;
  /// Makes a clip of silence.
  Clip(std::int64_t first_frame, std::int64_t end_frame, std::uint32_t channel_count);

  float& At(std::int64_t frame, std::size_t channel) { return samples[IndexOf(frame) + channel]; }
  float At(std::int64_t frame, std::size_t channel) const { return samples[IndexOf(frame) + channel]; }
  std::span<float> Frames(std::int64_t from, std::int64_t to);
  std::span<const float> Frames(std::int64_t from, std::int64_t to) const;

  /// Copies the frames that this clip shares with a run which starts at `run_first`.
  void CopyTo(std::int64_t run_first, std::span<float> run) const;

  std::size_t IndexOf(std::int64_t frame) const {
    assert(frame >= first && frame <= end);
    return static_cast<std::size_t>(frame - first) * channels;
  }

  std::int64_t first = 0;
  std::int64_t end = 0;
  std::uint32_t channels = 1;
  std::vector<float> samples;  ///< Interleaved, in WAV's order.
};

/// Fills `out` with the interleaved frames that start at `first`. It is safe on several threads at once.
using ReadFrames = std::function<Status(std::int64_t first, std::span<float> out)>;

/// Takes the next bytes of a file that is being written.
using WriteBytes = std::function<Status(ByteSpan)>;

struct Sound {
  std::uint32_t sample_rate = 0;
  std::uint32_t channels = 0;
  std::int64_t frames = 0;
  std::optional<AudioLoop> loop;  ///< It lies within the sound.
  ReadFrames read;                ///< It is only asked for frames within the sound.

  /// True if the loop starts so near frame 0 that the loop's last frames are what is heard before that.
  bool WrapsAtStart() const;
};

/// Holds a sound, as floats, to the limit on unpacked size.
Status CheckLength(std::uint64_t frames, std::uint32_t channels, JobContext& context);

/// Reads any frames as if the sound's loop repeated for ever, both before its start and after its end.
Status ReadRepeating(const Sound& sound, std::int64_t first, std::span<float> out);

/// Reads any frames. Beyond an end of the sound they are the loop's if the loop reaches that end, and
/// otherwise silence.
Status ReadExtended(const Sound& sound, std::int64_t first, std::span<float> out);

/// Reads frames as `ReadExtended` does. With a context, a long clip is read on several threads.
Result<Clip> ReadClip(const Sound& sound, std::int64_t first, std::int64_t end,
                      JobContext* context = nullptr);

/// Gives all of a sound to `take`, in order, in clips of a few megabytes.
Status ForEachClip(const Sound& sound, JobContext* context, const std::function<Status(const Clip&)>& take);

/// Returns the sound with the frames of `patches` in place of its own. A later patch wins.
Sound Patched(Sound sound, std::vector<Clip> patches);

/// Calls `work` for each index below `count`, on the job's threads, and returns the error of the lowest
/// index.
Status TryEach(std::size_t count, JobContext& context, const std::function<Status(std::size_t)>& work);

/// The sound of a cooked file. It is quick only when it is read in order.
Sound SoundOf(AudioDecoder decoder);

}  // namespace galley::audio
