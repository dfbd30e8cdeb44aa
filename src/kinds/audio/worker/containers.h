// Decoders read a file that is cut short as a shorter sound, and disagree on where a loop ends. So each of
// these walks a file's chunks, pages or frames first, fails unless all are whole, and reads its markings.
#pragma once

#include "kinds/audio/markings.h"
#include "kinds/audio/worker/source_file.h"

namespace galley::audio {

struct WavFacts {
  std::optional<std::uint64_t> frames;  ///< If the data may decode to more.
  std::uint64_t block_frames = 0;       ///< Then, at most how many more.
  std::optional<Bytes> mp3;             ///< The data, if that is MP3.
};

/// Reads the ID3 tags that the file starts with, and makes it start after them.
Status TakeId3Tags(SourceFile& file, Markings& markings);

Result<WavFacts> ScanWav(SourceFile& file, Markings& markings);
Status ScanAiff(SourceFile& file, Markings& markings);
Status ScanOgg(SourceFile& file, Markings& markings);

/// Returns the file from its first frame on.
Result<Bytes> ScanMp3(SourceFile& file, Markings& markings);

}  // namespace galley::audio
