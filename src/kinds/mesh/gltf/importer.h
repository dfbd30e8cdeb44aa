// Reads glTF 2.0 and GLB. No offset, count, index or link between nodes is used before it is checked.
#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley::mesh::gltf {

std::unique_ptr<Importer> MakeImporter();

}  // namespace galley::mesh::gltf
