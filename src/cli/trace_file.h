#pragma once

#include "galley/bytes.h"
#include "pipeline/trace.h"

namespace galley::cli {

/// How every trace file starts.
inline constexpr std::string_view kTraceStart =
    R"({"displayTimeUnit":"ms","traceEvents":[)"
    "\n"
    R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"galley cook"}})";

/// As the JSON of the Trace Event Format, which Perfetto and Chrome open.
Bytes TraceFile(const Trace& trace);

}  // namespace galley::cli
