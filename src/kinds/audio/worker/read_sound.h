#pragma once

#include "kinds/audio/markings.h"
#include "kinds/audio/sound.h"
#include "kinds/audio/worker/source_file.h"

namespace galley::audio {

struct SourceSound {
  Sound sound;  ///< The sound has at least one frame. It has a loop only if `ogg_codec` is set.
  Markings markings;

  /// This is set if the file could be played as it is. Such a sound is quick only when it is read in order.
  std::optional<AudioCodec> ogg_codec;
  bool is_lossy = false;
};

/// Opens the job's main input, and tells its format from its content. A file that is cut short is an error.
Result<SourceSound> ReadSound(WorkerContext& context);

Result<Sound> ReadFlac(SourceFile& file, bool is_in_ogg, Markings& markings, WorkerContext& context);

/// `stream` starts with a frame of MPEG audio. The silence that its encoder says it added is left out.
Result<Sound> ReadMp3(ByteSpan stream, WorkerContext& context);

}  // namespace galley::audio
