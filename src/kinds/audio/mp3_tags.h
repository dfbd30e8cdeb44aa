// Reads the text tags that MP3 files carry. WAV, AIFF and FLAC files may carry an ID3 tag too.
#pragma once

#include "kinds/audio/markings.h"

namespace galley::audio {

inline constexpr std::size_t kId3HeaderSize = 10;

/// Returns the size of the whole ID3v2 tag that `bytes` start with, from its header. Zero if there is none.
std::size_t SizeOfId3Tag(ByteSpan bytes);

/// Reads the ID3 tag, of version 2.2, 2.3 or 2.4, that `bytes` start with, if there is one.
void ReadId3Tag(ByteSpan bytes, Markings& markings);

/// Reads the APE and ID3v2 tags that follow the last frame of an MP3 file.
void ReadTrailingTags(ByteSpan bytes, Markings& markings);

}  // namespace galley::audio
