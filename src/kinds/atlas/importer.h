#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley::atlas {

/// Its product is already the cooked atlas. Each page is a texture sub-asset.
std::unique_ptr<Importer> MakeImporter();

}  // namespace galley::atlas
