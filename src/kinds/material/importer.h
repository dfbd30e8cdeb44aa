// Reads a hand-written .material. docs/materials.md is its manual.
#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley {

std::unique_ptr<Importer> MakeMaterialImporter();

}  // namespace galley
