#pragma once

#include <optional>

#include "galley/bytes.h"
#include "galley/job.h"

namespace galley::blender {

/// Undoes zstd or gzip, and copies any other file. Nothing if it is damaged, and an error if it is past the
/// limit.
Result<std::optional<Bytes>> Unpacked(ByteSpan file, JobContext& context);

}  // namespace galley::blender
