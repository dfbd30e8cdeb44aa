// Reads glTF 2.0 and GLB. No offset, count, index or link between nodes is used before it is checked.
#pragma once

#include <memory>

#include "galley/importer.h"
#include "kinds/mesh/gltf/draco.h"

namespace galley::mesh::gltf {

/// With no decoder, it hands files that use Draco to galley-worker, whose importer of the same name has one.
std::unique_ptr<Importer> MakeImporter(DracoDecoder decode_draco = nullptr);

}  // namespace galley::mesh::gltf
