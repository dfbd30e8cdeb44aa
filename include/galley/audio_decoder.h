// Decodes a cooked sound, which is an Ogg or a WAV file. Link galley::audio. The manual is docs/audio.md.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "galley/asset_stream.h"

namespace galley {

/// The name of the kind, for `AssetHandle::Data` and `MemoryPool::kinds`.
inline constexpr std::string_view kAudioKind = "audio";

enum class AudioCodec : std::uint8_t { kVorbis, kOpus, kAdpcm, kPcm };

/// A position in a sound, counted in frames. A frame is one sample of each channel.
enum class FrameIndex : std::uint64_t {};

/// The part of a sound that repeats.
struct AudioLoop {
  FrameIndex start{};  ///< The first frame of the loop.
  FrameIndex end{};    ///< The first frame after the loop.

  friend bool operator==(AudioLoop, AudioLoop) = default;
};

struct AudioInfo {
  AudioCodec codec = AudioCodec::kVorbis;
  std::uint32_t sample_rate = 0;  ///< In frames per second.

  /// The channels are in WAV's order whatever the codec: left, right, centre, LFE and so on.
  std::uint32_t channels = 0;

  FrameIndex end{};  ///< The position after the last frame, which equals the number of frames.
  std::optional<AudioLoop> loop;
};

namespace audio {
class FrameReader;
}

/// Decodes one playing voice, and keeps its position. Use a decoder on one thread at a time. A decoder that
/// has been moved from may only be assigned to or destroyed.
class AudioDecoder {
 public:
  /// Opens a sound that is in memory. The bytes are not copied, and must outlive the decoder.
  static Result<AudioDecoder> Open(ByteSpan bytes);

  /// Opens a long sound from `AssetManager::OpenStream`, and takes over the stream. `Open`, `Read` and `Seek`
  /// may then wait for the disk.
  static Result<AudioDecoder> Open(std::unique_ptr<AssetStream> stream);

  AudioDecoder(AudioDecoder&& other) noexcept;
  AudioDecoder& operator=(AudioDecoder&& other) noexcept;
  ~AudioDecoder();

  const AudioInfo& Info() const { return info_; }

  /// While looping is on, reading jumps from the end of the loop to its start with no gap. A sound that has
  /// no loop repeats as a whole. Looping starts on if the sound has a loop, and otherwise off.
  void SetLooping(bool is_looping) { is_looping_ = is_looping; }

  /// Fills `out` with interleaved samples from -1 to 1, and returns the number of frames that it wrote. If
  /// that is fewer than would fit, the sound has ended.
  Result<std::size_t> Read(std::span<float> out);

  /// Moves to exactly that frame. Seeking past the end of the sound moves to its end.
  Status Seek(FrameIndex frame);

  /// Returns the frame that `Read` gives next.
  FrameIndex Position() const { return position_; }

 private:
  AudioDecoder(std::unique_ptr<AssetStream> stream, std::unique_ptr<audio::FrameReader> reader);

  std::unique_ptr<AssetStream> stream_;
  std::unique_ptr<audio::FrameReader> reader_;
  AudioInfo info_;
  FrameIndex position_{};
  bool is_looping_;
};

}  // namespace galley
