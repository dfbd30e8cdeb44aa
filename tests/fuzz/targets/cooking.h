// Runs built-in steps with no pipeline around them.
#pragma once

#include "galley/importer.h"
#include "steps/input_limits.h"

namespace galley::fuzz {

/// Low enough for any input within them to be quick.
InputLimits TightLimits();

/// Imports a glTF, then a zero byte, then the file flag.bin; or a GLB.
Result<std::vector<ImportedAsset>> ImportGltfInput(ByteSpan input);
std::vector<Bytes> GltfSeeds();

/// With default settings. Whatever cooks must then open.
bool CookAndWalk(const ImportedAsset& asset);

}  // namespace galley::fuzz
