#pragma once

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley::fbx {

/// Refuses what is not FBX, or is older than Assimp reads, in words that say so. Returns the version.
Result<std::uint32_t> CheckHeader(ByteSpan file);

}  // namespace galley::fbx
