// Reads glTF 2.0 and GLB. No offset, count, index or link between nodes is used before it is checked.
#pragma once

#include "kinds/mesh/gltf/draco.h"
#include "kinds/mesh/import/model_reader.h"

namespace galley::mesh::gltf {

/// With no decoder, a file that uses Draco is handed to galley-worker, which calls this with one.
Result<ModelRig> ReadGltf(ImportContext& context, DracoDecoder decode_draco = nullptr);

}  // namespace galley::mesh::gltf
