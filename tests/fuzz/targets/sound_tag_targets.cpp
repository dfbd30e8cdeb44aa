// The readers of a sound's tags and chunks. Each target takes its input if that gives a loop.
#include "base/byte_io.h"
#include "formats/audio/sound_layout.h"
#include "fuzz/targets/checks.h"
#include "fuzz/targets/target.h"
#include "kinds/audio/mp3_tags.h"

namespace galley::fuzz {
namespace {

using namespace std::string_view_literals;

bool GivesLoop(const audio::Markings& markings) {
  const std::vector<std::string_view> comments(markings.comments.begin(), markings.comments.end());
  const sound_layout::LoopComments tagged = sound_layout::ReadLoopComments(comments, 192'000);
  for (const std::string_view comment : tagged.unused) Touch(comment);
  return tagged.loop || !markings.loops.empty();
}

bool RunSoundTags(ByteSpan input) {
  audio::Markings markings;
  audio::ReadTrailingTags(input, markings);
  audio::ReadCommentPacket(input, markings);
  return GivesLoop(markings);
}

/// The input is a list of chunks, each with a name, one byte of size, and a body.
bool RunSoundChunks(ByteSpan input) {
  audio::Chunks chunks;
  for (ByteReader reader(input); reader.Remaining() > 4;) {
    const std::string_view name = AsText(reader.Take(4));
    chunks.Add(name, reader.Take(reader.Read<std::uint8_t>()));
  }
  audio::Markings markings;
  audio::ReadWavChunks(chunks, markings);
  chunks.is_big_endian = true;
  audio::ReadAiffChunks(chunks, markings);
  return GivesLoop(markings);
}

Bytes SeedOf(std::string_view text) {
  return {text.begin(), text.end()};
}

std::vector<Bytes> SoundTagSeeds() {
  return {SeedOf("ID3\2\0\0\0\0\0\21TXX\0\0\13\0LOOPEND\0"
                 "12"sv),
          SeedOf("ID3\3\0\200\0\0\0\45TXXX\0\0\0\32\0\0\1\377\0\376L\0O\0O\0P\0E\0N\0D\0\0\0"
                 "1\0:\0"
                 "2\0\0"sv),
          SeedOf("ID3\4\0\100\0\0\0\42\0\0\0\6\1\0COMM\0\0\0\22\0\0\3engLOOP_START\0"
                 "1.5"sv),
          SeedOf("\2\0\0\0\0\0\0\0LOOPEND\0"
                 "12APETAGEX\320\7\0\0\62\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"sv),
          SeedOf("OpusTags\0\0\0\0\1\0\0\0\22\0\0\0LOOPLENGTH=1:2:3.4"sv)};
}

std::vector<Bytes> SoundChunkSeeds() {
  ByteWriter wav;
  wav.Append(AsBytes("smpl\74"));
  wav.Write(sound_layout::Sampler{.last = 99});
  wav.Append(AsBytes("cue \34"));
  wav.Write(std::array<std::uint32_t, 7>{1, 1, 5, 0, 0, 0, 5});
  ByteWriter wave_sample;
  wave_sample.Append(AsBytes("wsmp\44"));
  wave_sample.Write(std::array<std::uint32_t, 9>{20, 0, 0, 0, 1, 16, 0, 5, 99});
  return {wav.Take(), wave_sample.Take(),
          SeedOf("MARK\22\0\2\0\1\0\0\0\5\0\0\0\2\0\0\0\77\0\0INST\16\0\0\0\0\0\0\0\0\0\1\0\1\0\2"sv)};
}

}  // namespace

std::vector<Target> SoundTagTargets() {
  return {{"sound_tags", RunSoundTags, SoundTagSeeds}, {"sound_chunks", RunSoundChunks, SoundChunkSeeds}};
}

}  // namespace galley::fuzz
