#pragma once

#include "galley/module.h"

namespace galley::level {

/// Returns an importer that gives a level, a sub-asset for each of its tiles and built-in meshes, and a
/// recipe for each bake that it switches on. Levels may use the bakes that are among `modules`.
std::shared_ptr<const Importer> MakeImporter(std::span<const Module> modules);

}  // namespace galley::level
