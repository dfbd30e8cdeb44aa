#pragma once

#include "galley/bytes.h"
#include "pipeline/trace.h"

namespace galley::cli {

/// As the JSON of the Trace Event Format, which Perfetto and Chrome open.
Bytes TraceFile(const Trace& trace);

}  // namespace galley::cli
