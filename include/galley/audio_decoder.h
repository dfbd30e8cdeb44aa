// Plays back a cooked sound, which is an Ogg or a WAV file. Link galley::audio. docs/audio.md is its manual.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "galley/asset_stream.h"

namespace galley {

inline constexpr std::string_view kAudioKind = "audio";

enum class AudioCodec : std::uint8_t { kVorbis, kOpus, kAdpcm, kPcm };

/// A place in a sound. A frame is one sample of each channel.
enum class FrameIndex : std::uint64_t {};

struct AudioLoop {
  FrameIndex start{};
  FrameIndex end{};  ///< The first frame that is not played.

  friend bool operator==(AudioLoop, AudioLoop) = default;
};

struct AudioInfo {
  AudioCodec codec = AudioCodec::kVorbis;
  std::uint32_t sample_rate = 0;
  std::uint32_t channels = 0;  ///< In WAV's order, whatever the codec: left, right, centre, LFE and so on.
  FrameIndex end{};            ///< So also the number of frames.
  std::optional<AudioLoop> loop;
};

namespace audio {
class FrameReader;
}

/// One voice. One thread at a time.
class AudioDecoder {
 public:
  /// The bytes must outlive the decoder.
  static Result<AudioDecoder> Open(ByteSpan bytes);

  /// For a long sound, from `AssetManager::OpenStream`. Every call may then wait for the disk.
  static Result<AudioDecoder> Open(std::unique_ptr<AssetStream> stream);

  AudioDecoder(AudioDecoder&& other) noexcept;
  AudioDecoder& operator=(AudioDecoder&& other) noexcept;
  ~AudioDecoder();

  const AudioInfo& Info() const { return info_; }

  /// While set, the loop's end is followed at once by its start; with no loop, the sound's. It starts set if
  /// the sound has a loop.
  void SetLooping(bool is_looping) { is_looping_ = is_looping; }

  /// Fills `out` with interleaved samples from -1 to 1, and returns how many frames. Fewer than fit means the
  /// end.
  Result<std::size_t> Read(std::span<float> out);

  /// Exact to the frame. One past the end is the end.
  Status Seek(FrameIndex frame);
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
