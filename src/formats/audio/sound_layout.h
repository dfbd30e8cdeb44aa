// A cooked sound is a standard file: Ogg Vorbis, Ogg Opus, or WAV with PCM or IMA ADPCM. An Ogg has its loop
// in the comments LOOPSTART and LOOPLENGTH, and a WAV in a `smpl` chunk before its data.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "galley/audio_decoder.h"

namespace galley::sound_layout {

inline constexpr std::uint32_t kOpusRate = 48000;

constexpr std::uint64_t Count(FrameIndex frame) {
  return static_cast<std::uint64_t>(frame);
}

inline Error JoinedSounds(const std::string& format) {
  return {ErrorCode::kUnsupported, "the " + format + " file holds several sounds, one after another",
          "export each on its own, or all as one"};
}

/// Its end is brought within the sound. Nothing if that leaves no frame.
std::optional<AudioLoop> FittedLoop(std::optional<AudioLoop> loop, FrameIndex end);

/// The end of a loop whose comments give only its start.
inline constexpr FrameIndex kEndOfSound{UINT64_MAX};

struct LoopComments {
  std::optional<AudioLoop> loop;
  bool has_clock_time = false;

  /// The comments whose names start with LOOP, but which cannot be read or disagree with those that were
  /// used.
  std::vector<std::string_view> unused;
};

/// True if `name` is one that gives a loop's start, length or end, in any spelling.
bool IsLoopTag(std::string_view name);

/// Reads a loop from comments of the form NAME=value. docs/audio.md lists the names and the values.
LoopComments ReadLoopComments(std::span<const std::string_view> comments, std::uint32_t sample_rate);
std::vector<std::string> CommentsOf(std::optional<AudioLoop> loop);

/// Ogg's codecs put the centre second and the LFE last. Beyond this many channels they have no order.
inline constexpr std::size_t kMostOrderedChannels = 8;
std::size_t WavChannelOf(std::size_t ogg_channel, std::size_t channels);

/// WAV's mask of the speakers of 3.0, quad, 5.0, 5.1, 6.1 or 7.1. It is zero for any other number of
/// channels.
constexpr std::uint32_t UsualSpeakers(std::size_t channels) {
  constexpr std::array<std::uint32_t, kMostOrderedChannels + 1> kSpeakers = {0,    0,    0,     0x7,  0x33,
                                                                             0x37, 0x3f, 0x70f, 0x63f};
  return channels < kSpeakers.size() ? kSpeakers[channels] : 0;
}

inline constexpr std::size_t kFirstChunk = 12;
inline constexpr std::uint16_t kPcmTag = 1;
inline constexpr std::uint16_t kImaAdpcmTag = 0x11;
inline constexpr std::uint16_t kExtensibleTag = 0xfffe;

struct ChunkHeader {
  std::array<char, 4> name{};
  std::uint32_t size = 0;

  bool Is(std::string_view text) const { return text == std::string_view(name.data(), name.size()); }
};

struct WavFormat {
  std::uint16_t tag = 0;
  std::uint16_t channels = 0;
  std::uint32_t sample_rate = 0;
  std::uint32_t bytes_per_second = 0;
  std::uint16_t block_size = 0;
  std::uint16_t bits = 0;
};

/// A `smpl` chunk, as far as its first loop.
struct Sampler {
  std::array<std::uint32_t, 7> tuning{0, 0, 0, 60, 0, 0, 0};
  std::uint32_t loop_count = 1;
  std::array<std::uint32_t, 3> unused{};
  std::uint32_t first = 0;
  std::uint32_t last = 0;  ///< It is played.
  std::array<std::uint32_t, 2> repeats{};

  std::optional<AudioLoop> Loop() const {
    return loop_count == 0 ? std::nullopt
                           : std::optional(AudioLoop{FrameIndex{first}, FrameIndex{last + std::uint64_t{1}}});
  }
};
static_assert(sizeof(ChunkHeader) == 8 && sizeof(WavFormat) == 16 && sizeof(Sampler) == 60);

// A block of ADPCM starts with four bytes for each channel: its first sample and its step. The channels then
// take turns with four bytes of codes each.
inline constexpr std::uint32_t kAdpcmBlockBytes = 512;
inline constexpr std::uint32_t kAdpcmBlockFrames = (kAdpcmBlockBytes - 4) * 2 + 1;
inline constexpr int kLastAdpcmStep = 88;

constexpr std::size_t AdpcmByteOf(std::size_t code, std::size_t channel, std::size_t channels) {
  return 4 * (channels * (1 + code / 8) + channel) + code % 8 / 2;
}

struct AdpcmState {
  int sample = 0;
  int step = 0;

  int StepSize() const;
  AdpcmState After(int code) const;
};

}  // namespace galley::sound_layout
