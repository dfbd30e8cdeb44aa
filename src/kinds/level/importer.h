#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley::level {

/// Gives the level, a sub-asset for each of its tiles and built-in meshes, and the recipe of each of its
/// bakes.
std::unique_ptr<Importer> MakeImporter();

}  // namespace galley::level
