#pragma once

#include "kinds/mesh/import/model_reader.h"

namespace galley {

/// Reads glTF with a decoder for KHR_draco_mesh_compression.
Result<mesh::ModelRig> ReadDracoGltf(ImportContext& context);

}  // namespace galley
