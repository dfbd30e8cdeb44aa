#pragma once

#include "galley/importer.h"
#include "kinds/mesh/import/model_reader.h"

namespace galley::mesh::fbx {

/// Reads the source of `context`, which is binary or text FBX of version 6100 or later.
Result<ModelRig> ReadFbx(ImportContext& context);

}  // namespace galley::mesh::fbx
