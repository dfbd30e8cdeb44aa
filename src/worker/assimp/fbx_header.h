#pragma once

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley::assimp {

/// Refuses what is not FBX, or is older than Assimp reads, in words that say so.
Status CheckFbxHeader(ByteSpan file);

}  // namespace galley::assimp
