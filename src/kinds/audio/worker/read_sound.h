#pragma once

#include "kinds/audio/sound.h"

namespace galley::audio {

struct SourceSound {
  Sound sound;  ///< The sound has at least one frame. Its loop is the file's, unchecked.
  std::optional<AudioCodec> ogg_codec;  ///< If the file could be played as it is.
  bool is_lossy = false;
};

/// The format is told from the content. A file that is cut short is an error.
Result<SourceSound> ReadSound(ByteSpan file, JobContext& context);

Result<Sound> ReadFlac(ByteSpan file, JobContext& context);

/// `stream` starts with a frame of MPEG audio. The silence that its encoder says it added is left out.
Result<Sound> ReadMp3(ByteSpan stream, JobContext& context);

}  // namespace galley::audio
