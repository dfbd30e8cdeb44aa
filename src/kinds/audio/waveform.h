#pragma once

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley::audio {

/// A PNG of a cooked sound's peaks and loudness over time, with any loop shaded.
Result<Bytes> DrawWaveform(ByteSpan cooked);

}  // namespace galley::audio
