// What a sound's file says besides its samples, and the readers of the chunks and tags that say it. Each
// chunk or tag is used, is known not to affect what a game hears, or is named in `Markings::unused`.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "galley/audio_decoder.h"

namespace galley::audio {

enum class LoopDirection : std::uint8_t { kForward, kPingPong, kBackward, kUnknown };

struct MarkedLoop {
  AudioLoop frames;  ///< They may lie outside the sound.
  LoopDirection direction = LoopDirection::kForward;
  std::uint32_t plays = 0;  ///< Zero means for ever.
};

struct Markings {
  std::vector<MarkedLoop> loops;      ///< Those of a sampler's chunks, the main one first.
  std::vector<std::string> comments;  ///< The text tags that may name a loop, as NAME=value.
  std::vector<std::string> remarks;   ///< The loop tags that stand inside a plain comment, in the same form.
  std::set<FrameIndex> cues;
  std::uint32_t speakers = 0;    ///< WAV's mask of the speakers that the channels are for, or zero.
  std::set<std::string> unused;  ///< Phrases such as `its chunk "plst"`.
};

/// Reads the numbers in a header. Those past the end are zero.
struct FieldReader {
  ByteSpan bytes;
  bool is_big_endian = true;

  std::uint64_t At(std::size_t offset, std::size_t size) const;
};

/// The first chunk of each name in a WAV or AIFF file. A LIST chunk goes by the name of its type.
struct Chunks {
  /// True if the readers need the chunk's body. Any other chunk may be added with only its first four bytes.
  static bool NeedsBody(std::string_view name);

  void Add(std::string_view name, ByteSpan body);
  FieldReader Body(std::string_view name) const;

  bool is_big_endian = false;
  std::map<std::string, Bytes, std::less<>> bodies;
};

void ReadWavChunks(const Chunks& chunks, Markings& markings);
void ReadAiffChunks(const Chunks& chunks, Markings& markings);

/// Takes one text tag of any container.
void ReadTextTag(std::string_view name, std::string_view value, Markings& markings);

/// Takes the text of a plain comment. Many editors can write no other tag, so people put "LOOPSTART=1000"
/// there.
void ReadRemark(std::string_view text, Markings& markings);

/// Takes one Vorbis comment, which is NAME=value.
void ReadComment(std::string_view comment, Markings& markings);

/// Takes the second packet of a Vorbis or Opus stream.
void ReadCommentPacket(ByteSpan packet, Markings& markings);

}  // namespace galley::audio
