#pragma once

#include "galley/bytes.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley::audio {

/// From a source's bytes to the cooked file, with the context's settings.
Result<Bytes> CookSound(ByteSpan source, JobContext& context);

}  // namespace galley::audio
