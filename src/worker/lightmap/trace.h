#pragma once

#include "galley/bytes.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley::bake {

/// See kinds/bake/lightmap/trace_job.h.
Result<Bytes> TraceLightmap(ByteSpan packed_job, JobContext& context);

}  // namespace galley::bake
