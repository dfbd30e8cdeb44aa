// Makes the picture that a .texture file describes.
#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley::texture_file {

std::unique_ptr<Importer> MakeImporter();

}  // namespace galley::texture_file
