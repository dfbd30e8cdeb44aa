#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley {

/// Decodes an OpenEXR file's first part, at its largest level, to plain pixels.
std::unique_ptr<Importer> MakeExrImporter();

}  // namespace galley
