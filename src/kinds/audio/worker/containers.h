// Decoders read a file that is cut short as a shorter sound, and disagree on where a loop ends. So each of
// these walks a file's chunks, pages or frames first, and fails unless all are whole.
#pragma once

#include "galley/audio_decoder.h"

namespace galley::audio {

struct ContainerFacts {
  std::optional<AudioLoop> loop;
  std::optional<std::uint64_t> frames;  ///< If the data may decode to more.
  std::uint64_t block_frames = 0;       ///< Then, at most how many more.
  std::optional<ByteSpan> mp3;          ///< The frames of an MP3 file, or of a WAV file that holds MP3.
};

ByteSpan WithoutId3(ByteSpan file);

Result<ContainerFacts> ScanWav(ByteSpan file);
Result<ContainerFacts> ScanAiff(ByteSpan file);
Result<ContainerFacts> ScanMp3(ByteSpan file);
Status CheckOgg(ByteSpan file);

}  // namespace galley::audio
